package referee

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/jira"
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

// content is the ticket with a command that names the bundle as it is attached.
func (v *visit) content(ctx context.Context) (models.TicketContent, error) {
	content, err := v.Ticket(ctx, v.finding.ID)
	content.Command = strings.Replace(content.Command, content.BundleName, hashedName(content.BundleName, []byte(content.Bundle)), 1)
	return content, err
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
	if !whole {
		files = append(files, models.TicketFile{Name: "ticket.md", Content: []byte(ticket.Markdown(content))})
	}
	for _, file := range files {
		all = append(all, attachment{TicketFile: file})
	}
	return all
}

// complete attaches the files, and only then shows them in a comment, since Jira may not resolve a name before its upload.
func (v *visit) complete(ctx context.Context, issue jira.Issue) error {
	if v.filing.Complete {
		return nil
	}
	content, err := v.content(ctx)
	if err != nil {
		return err
	}
	limit, err := v.jira.UploadLimit(ctx)
	if err != nil {
		return err
	}
	description, whole := ticket.Wiki(content)
	for _, file := range attachmentsOf(content, whole) {
		if slices.ContainsFunc(v.filing.Files, func(done models.FiledAttachment) bool { return done.Name == file.Name }) {
			continue
		}
		if err := v.attach(ctx, issue, file, limit); err != nil {
			return err
		}
	}
	body := ticket.WikiFiles(v.filing.Files)
	if v.filing.Linked {
		body = "h3. Referee has reproduced this\n" + description + "\n" + body
	}
	if err := v.comment(ctx, issue.ID, "evidence", body); err != nil {
		return err
	}
	v.filing.Complete = true
	return v.save(ctx, nil)
}

func (v *visit) attach(ctx context.Context, issue jira.Issue, file attachment, limit int64) (err error) {
	filed := models.FiledAttachment{Name: file.Name, Link: v.FindingURL(v.finding.ID)}
	if file.key != "" {
		filed.Link = v.publicURL + models.EvidencePath(v.finding.ID, file.key)
		file.Content, err = v.readEvidence(ctx, file.key, limit+1)
		if models.KindOf(err) == models.ErrNotFound {
			return nil
		}
		if err != nil {
			return err
		}
	}
	name := hashedName(file.Name, file.Content)
	// A file that is made afresh for each visit may have been different when it was sent.
	if stem, _, _ := strings.Cut(file.Name, "."); strings.HasPrefix(v.filing.Writing, stem+"-") && len(v.filing.Writing) == len(name) &&
		strings.HasSuffix(v.filing.Writing, file.Name[len(stem):]) {
		name = v.filing.Writing
	}
	switch {
	case slices.Contains(issue.Attachments, name):
		filed.As = name
		v.written(name)
	case int64(len(file.Content)) <= limit:
		err := v.writeOnce(ctx, name, func(ctx context.Context) (err error) {
			filed.As, err = v.jira.Attach(ctx, issue.ID, name, file.Content)
			return err
		})
		// Too large is 413 on Cloud and 404 on Data Center, and forbidden is 403. Each time the link takes its place.
		if err != nil && !jira.Refused(err) {
			return err
		}
	}
	v.filing.Files = append(v.filing.Files, filed)
	return v.save(ctx, nil)
}

func (v *visit) readEvidence(ctx context.Context, key string, atMost int64) ([]byte, error) {
	file, err := v.evidence.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, atMost))
}
