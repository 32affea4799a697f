package alerts

import (
	"context"
	"errors"
	"fmt"

	"referee/models"
	"referee/referee/notify"
)

// errOutdated stands for a message that is no longer true when its turn comes.
var errOutdated = errors.New("the message is outdated")

// messageOf writes a message as things stand when it is sent.
func (s *Service) messageOf(ctx context.Context, delivery models.Delivery, projectName string) (message notify.Message, err error) {
	switch {
	case delivery.AlertID != nil:
		message, err = s.alertMessage(ctx, delivery, projectName)
	case delivery.FindingID != nil:
		message, err = s.eventMessage(ctx, delivery, projectName)
	case delivery.Purpose == models.Purpose(models.TopicDigest):
		message, err = s.digestMessage(ctx, delivery.Project, projectName)
	default:
		message = notify.Message{
			Subject: "A test from Referee", Lines: []string{"The events of " + projectName + " that this channel hears of will be reported here."},
			Link: s.PublicURL + "/projects/" + delivery.Project + "/alerts",
		}
	}
	message.ID, message.Purpose, message.At, message.Project = delivery.MessageID, delivery.Purpose, delivery.CreatedAt, delivery.Project
	return message, err
}

func (s *Service) alertMessage(ctx context.Context, delivery models.Delivery, projectName string) (notify.Message, error) {
	alert, err := s.Store.Alert(ctx, delivery.Project, *delivery.AlertID)
	if err != nil {
		return notify.Message{}, err
	}
	first, err := s.Store.Finding(ctx, alert.Findings[0])
	if err != nil {
		return notify.Message{}, err
	}
	first = first.Linked(s.PublicURL)
	message := notify.Message{Subject: "Critical in " + projectName + ": " + alert.Summary, Lines: alert.Details, Link: first.URL, Alert: alert, Finding: &first}
	if delivery.Purpose == models.PurposeReminder {
		message.Subject = "Not yet acknowledged. " + message.Subject
	}
	if count := len(alert.Findings); count > 1 {
		message.Lines = append(message.Lines, fmt.Sprintf("This alert stands for %d findings of the same rule and surface.", count))
	}
	return message, nil
}

var eventOpenings = map[models.Topic]string{
	models.TopicQueued: "Waiting for approval", models.TopicFiled: "Filed", models.TopicFixed: "Fixed", models.TopicRegressed: "Back again",
}

func (s *Service) eventMessage(ctx context.Context, delivery models.Delivery, projectName string) (notify.Message, error) {
	finding, err := s.Store.Finding(ctx, *delivery.FindingID)
	if err != nil {
		return notify.Message{}, err
	}
	finding = finding.Linked(s.PublicURL)
	topic, ticket := models.Topic(delivery.Purpose), finding.Ticket
	// The approval has been undone. A later one has a message of its own.
	if topic == models.TopicFiled && (ticket == nil || ticket.FiledAt.After(delivery.CreatedAt)) {
		return notify.Message{}, errOutdated
	}
	lines := []string{finding.Why}
	if finding.Recheck != nil && (topic == models.TopicFixed || topic == models.TopicRegressed) {
		lines = []string{finding.Recheck.Detail}
	} else if finding.Seen != "" {
		lines = append(lines, fmt.Sprintf("Seen: %.400s", finding.Seen))
	}
	if topic == models.TopicFiled && !ticket.Automatic && finding.Decision != nil {
		lines[0] = "Approved by " + finding.Decision.By + "."
	}
	if !finding.Check.Site().IsDefault() {
		lines = append(lines, "Found in "+finding.Environment+", at "+finding.BaseURL)
	}
	subject := fmt.Sprintf("%s in %s: finding %d, “%.200s”", eventOpenings[topic], projectName, finding.ID, finding.Title)
	return notify.Message{Subject: subject, Lines: lines, Link: finding.URL, Finding: &finding}, nil
}
