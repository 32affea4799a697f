package models

import (
	"crypto/rand"
	"slices"
	"strconv"
	"time"
)

// Alert tells people of the critical findings of one rule on one surface.
type Alert struct {
	ID      int64  `json:"id"`
	Project string `json:"project"`
	Rule    string `json:"rule"`
	Surface string `json:"surface"`
	// Summary says in one line what broke and where, and Details are the lines that follow it. Both are of the first finding.
	Summary string   `json:"summary"`
	Details []string `json:"details"`
	// Findings are the one that raised it and those that joined, in that order.
	Findings       []int64    `json:"findings"`
	RaisedAt       time.Time  `json:"raised_at"`
	AcknowledgedBy string     `json:"acknowledged_by,omitempty"`
	AcknowledgedAt *time.Time `json:"acknowledged_at"`
	Deliveries     []Delivery `json:"deliveries"`
}

// Describes reports whether an alert names the same page, and the same thing seen there, as another.
func (a Alert) Describes(other Alert) bool {
	return a.Summary == other.Summary && slices.Equal(a.Details[:min(1, len(a.Details))], other.Details[:min(1, len(other.Details))])
}

// AlertQuery asks for a page of a project's alerts, newest first.
type AlertQuery struct {
	Project string
	// Open leaves out those that have been acknowledged, and those whose findings are all dismissed, fixed or rejected.
	Open  bool
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

// Medium is a kind of channel.
type Medium string

// The media.
const (
	MediumSlack   Medium = "slack"
	MediumWebhook Medium = "webhook"
	MediumEmail   Medium = "email"
)

// Media lists every medium. Each is also the key of its channel in a project file.
func Media() []Medium { return []Medium{MediumSlack, MediumWebhook, MediumEmail} }

// Destination is where one message goes. Each address of an e-mail channel is one, so that a bad one stops no other.
type Destination struct {
	Medium  Medium `json:"channel"`
	Address string `json:"address"`
	// Secret signs a webhook.
	Secret string `json:"-"`
}

// Destinations lists where a project's alerts go. A masked project and its real form give them in the same order.
func (p Project) Destinations() []Destination {
	var all []Destination
	for _, channel := range p.Notify {
		if channel.Slack != "" {
			all = append(all, Destination{Medium: MediumSlack, Address: channel.Slack})
		}
		if channel.Webhook != "" {
			all = append(all, Destination{Medium: MediumWebhook, Address: channel.Webhook, Secret: channel.Secret})
		}
		for _, address := range channel.Email {
			all = append(all, Destination{Medium: MediumEmail, Address: address})
		}
	}
	return all
}

// Is reports whether two destinations are the same place.
func (d Destination) Is(other Destination) bool {
	return d.Medium == other.Medium && d.Address == other.Address
}

// Purpose is why a message is sent. Each topic but critical is one too.
type Purpose string

// The purposes.
const (
	PurposeAlert    Purpose = "alert"
	PurposeReminder Purpose = "reminder"
	PurposeTest     Purpose = "test"
)

// DeliveryStatus is how far a message has got.
type DeliveryStatus string

// The statuses of a delivery.
const (
	DeliveryPending DeliveryStatus = "pending"
	DeliverySent    DeliveryStatus = "sent"
	DeliveryFailed  DeliveryStatus = "failed"
)

// Delivery is one message to one destination, whose address is masked if it is a secret.
type Delivery struct {
	ID      int64  `json:"-"`
	Project string `json:"-"`
	// AlertID is set for an alert and its reminder, and FindingID for an event of one finding.
	AlertID   *int64 `json:"-"`
	FindingID *int64 `json:"-"`
	// MessageID is the same in every try, so that a receiver can tell a repeat.
	MessageID string `json:"message_id"`
	Destination
	Purpose Purpose        `json:"purpose"`
	Status  DeliveryStatus `json:"status"`
	Tries   int            `json:"tries"`
	// Problem says why the last try failed.
	Problem   string     `json:"problem,omitempty"`
	CreatedAt time.Time  `json:"created_at"`
	TriedAt   *time.Time `json:"tried_at"`
	// NextTryAt is nil unless the delivery is pending.
	NextTryAt *time.Time `json:"next_try_at"`
}

// To returns the delivery as a new message to a destination.
func (d Delivery) To(destination Destination, now time.Time) Delivery {
	d.Destination, d.MessageID, d.Status, d.CreatedAt = destination, "msg_"+rand.Text(), DeliveryPending, now
	return d
}

// Reach is a destination with what is known of whether messages get there.
type Reach struct {
	Destination
	// Last is the latest delivery that has been tried, if there is one.
	Last *Delivery
	// Problem is empty unless something speaks against it.
	Problem string
	// SkipsCritical is true if it hears only of other events.
	SkipsCritical bool
}

// ParseAlertID reads the number of an alert from a path.
func ParseAlertID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, Errorf(ErrInvalid, "%.40q is not the number of an alert", text)
	}
	return id, nil
}
