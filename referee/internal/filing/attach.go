package filing

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/tracker"
	"referee/referee/ticket"
)

// maxStepPictures keeps the last steps' screenshots. The trace has them all.
const maxStepPictures = 12

// attachment is a file for an issue: either given, or kept as evidence under a key.
type attachment struct {
	models.TicketFile
	key string
}

// hashedName puts a digest of the content into a file's name, by which an upload is known again.
func hashedName(name string, content []byte) string {
	stem, extension, _ := strings.Cut(name, ".")
	digest := sha256.Sum256(content)
	return fmt.Sprintf("%s-%x.%s", stem, digest[:4], extension)
}

// description is the ticket with its files named as they are attached.
func (t *ticketSync) description(content models.TicketContent) (text string, whole bool) {
	bundle := hashedName(content.BundleName, []byte(content.Bundle))
	content.Command, content.BundleName = strings.Replace(content.Command, content.BundleName, bundle, 1), bundle
	if content.ProjectName != "" {
		project := hashedName(content.ProjectName, []byte(content.Project))
		content.Command, content.ProjectName = strings.TrimSuffix(content.Command, content.ProjectName)+project, project
	}
	return t.tracker.Description(content)
}

func attachmentsOf(content models.TicketContent, whole bool) []attachment {
	var all []attachment
	keep := func(name, key string) {
		if key != "" {
			all = append(all, attachment{models.TicketFile{Name: name}, key})
		}
	}
	keep("screenshot.jpg", content.Evidence.Screenshot)
	steps := content.Evidence.Steps
	for i := max(0, len(steps)-maxStepPictures); i < len(steps); i++ {
		keep(fmt.Sprintf("step-%02d.jpg", i+1), steps[i])
	}
	keep("trace.zip", content.Evidence.Trace)
	files := append([]models.TicketFile{{Name: content.BundleName, Content: []byte(content.Bundle)}}, content.Files...)
	if content.ProjectName != "" {
		files = append(files, models.TicketFile{Name: content.ProjectName, Content: []byte(content.Project)})
	}
	if !whole {
		files = append(files, models.TicketFile{Name: "ticket.md", Content: []byte(ticket.Markdown(content))})
	}
	for _, file := range files {
		all = append(all, attachment{TicketFile: file})
	}
	return all
}

// complete attaches the files, and only then shows them in a comment, since a tracker may not resolve a name before its upload.
func (t *ticketSync) complete(ctx context.Context, issue tracker.Issue) error {
	if t.filing.Complete {
		return nil
	}
	content, err := t.Ticket(ctx, t.finding.ID)
	if err != nil {
		return err
	}
	limit, err := t.client.UploadLimit(ctx)
	if err != nil {
		return err
	}
	description, whole := t.description(content)
	for _, file := range attachmentsOf(content, whole) {
		if slices.ContainsFunc(t.filing.Files, func(done models.FiledAttachment) bool { return done.Name == file.Name }) {
			continue
		}
		if err := t.attach(ctx, issue, file, limit); err != nil {
			return err
		}
	}
	body := t.tracker.Files(t.filing.Files)
	if t.filing.Linked {
		heading := "Referee has reproduced this"
		if !t.finding.SawBug() {
			heading = "Referee has a report of this, and did not reproduce it"
		}
		body = t.tracker.Heading(heading) + description + "\n" + body
	}
	if err := t.comment(ctx, issue.ID, "evidence", body); err != nil {
		return err
	}
	t.filing.Complete = true
	return t.save(ctx, nil)
}

func (t *ticketSync) attach(ctx context.Context, issue tracker.Issue, file attachment, limit int64) (err error) {
	filed := models.FiledAttachment{Name: file.Name, Link: t.link()}
	if file.key != "" {
		filed.Link = t.PublicURL + models.EvidencePath(t.finding.ID, file.key)
		file.Content, err = t.readEvidence(ctx, file.key, limit+1)
		if models.KindOf(err) == models.ErrNotFound {
			return nil
		}
		if err != nil {
			return err
		}
	}
	name := hashedName(file.Name, file.Content)
	// A file that is made afresh for each sync may have been different when it was sent.
	if stem, _, _ := strings.Cut(file.Name, "."); strings.HasPrefix(t.filing.Writing, stem+"-") && len(t.filing.Writing) == len(name) &&
		strings.HasSuffix(t.filing.Writing, file.Name[len(stem):]) {
		name = t.filing.Writing
	}
	switch {
	case slices.Contains(issue.Attachments, name):
		filed.As = name
		t.written(name)
	case int64(len(file.Content)) <= limit:
		err := t.writeOnce(ctx, name, func(ctx context.Context) (err error) {
			filed.As, err = t.client.Attach(ctx, issue.ID, name, file.Content)
			return err
		})
		// Whether it is too large or forbidden, the link takes its place.
		if err != nil && !tracker.Refused(err) {
			return err
		}
	}
	t.filing.Files = append(t.filing.Files, filed)
	return t.save(ctx, nil)
}

func (t *ticketSync) readEvidence(ctx context.Context, key string, atMost int64) ([]byte, error) {
	file, err := t.Artifacts.Files.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, atMost))
}
