package referee

import (
	"context"

	"referee/models"
	"referee/referee/internal/forge"
	"referee/referee/ticket"
)

// Ticket returns what a finding's ticket says, or would say if the finding were filed now.
func (s *Service) Ticket(ctx context.Context, id int64) (models.TicketContent, error) {
	return s.filing.Ticket(ctx, id)
}

// ReplayCommand is the command of a finding's ticket.
func (s *Service) ReplayCommand(ctx context.Context, finding models.Finding) (string, error) {
	project, err := s.store.Project(ctx, finding.Project)
	command, _ := ticket.Command(finding, project.Project)
	return command, err
}

// TicketMarkdown is Ticket as Markdown, to be pasted into any tracker.
func (s *Service) TicketMarkdown(ctx context.Context, id int64) (string, error) {
	content, err := s.Ticket(ctx, id)
	if err != nil {
		return "", err
	}
	return ticket.Markdown(content), nil
}

// PullRequestReport says in Markdown what is new at a base URL, what was already there and what could not be judged.
func (s *Service) PullRequestReport(ctx context.Context, slug, baseURL string) (string, error) {
	return s.filing.Report(ctx, slug, baseURL)
}

// PostReport makes a report the one comment of its name on a pull request, and returns the comment's address. It needs no server.
func PostReport(ctx context.Context, repository models.Tracker, pull int, name, report string) (string, error) {
	return forge.PostReport(ctx, repository, pull, name, report)
}

// TicketWait says why the tracker does not have all of a finding's ticket yet. It is for a project that has one.
func (s *Service) TicketWait(ctx context.Context, finding models.Finding) (models.TicketWait, error) {
	return s.filing.Wait(ctx, finding)
}

// RetryTicket has a waiting ticket tried at once. Resend is a person's word that the tracker does not have a ticket
// which Referee cannot look for, or no longer sees; it changes nothing for any other.
func (s *Service) RetryTicket(ctx context.Context, id int64, actor string, resend bool) error {
	return s.filing.Retry(ctx, id, actor, resend)
}

// CloseTicket has the open issue of a dismissed finding closed. An undo of the dismissal reopens it.
func (s *Service) CloseTicket(ctx context.Context, id int64, actor string) error {
	return s.filing.Close(ctx, id, actor)
}

// LinkTicket makes an issue that the tracker already has the finding's ticket, and approves the finding if nobody has.
// The finding's steps and files are added to the issue. A resolution that it has already is no vote on this finding.
func (s *Service) LinkTicket(ctx context.Context, id int64, keyOrURL, actor string) (models.Decided, error) {
	return s.LinkTicketAs(ctx, id, keyOrURL, models.Principal{Name: actor})
}

// LinkTicketAs is LinkTicket for a person who is known by more than a name.
func (s *Service) LinkTicketAs(ctx context.Context, id int64, keyOrURL string, by models.Principal) (models.Decided, error) {
	return s.filing.Link(ctx, id, keyOrURL, by)
}

// TestJira checks all that filing in a project's tracker, of whatever kind, depends on. If that passes, the waiting tickets are tried at once.
func (s *Service) TestJira(ctx context.Context, slug string) ([]models.JiraCheck, error) {
	return s.filing.Test(ctx, slug)
}

// HearFromJira takes a delivery of any tracker's webhook as a hint to read its issue. Signature is its sha256= header.
func (s *Service) HearFromJira(ctx context.Context, slug, signature string, body []byte) error {
	return s.filing.Hear(ctx, slug, signature, body)
}
