package secrets

import (
	"slices"
	"strings"

	"referee/models"
)

// FromAttempt returns the attempt with secrets removed from all that came from the page.
func (s *Set) FromAttempt(attempt models.Attempt) models.Attempt {
	attempt.Signals, attempt.Requests = slices.Clone(attempt.Signals), slices.Clone(attempt.Requests)
	s.clean(&attempt.Message, &attempt.URL, &attempt.Title)
	for i := range attempt.Signals {
		s.clean(&attempt.Signals[i].Text, &attempt.Signals[i].URL)
	}
	for i := range attempt.Requests {
		s.clean(&attempt.Requests[i].URL)
	}
	for i := range attempt.OpenRequests {
		s.clean(&attempt.OpenRequests[i])
	}
	for name, value := range attempt.Observed {
		value.Texts = slices.Clone(value.Texts)
		s.clean(&value.Text)
		for i := range value.Texts {
			s.clean(&value.Texts[i])
		}
		attempt.Observed[name] = value
	}
	return attempt
}

// FromTimeline removes secrets from a timeline, in place.
func (s *Set) FromTimeline(timeline models.Timeline) models.Timeline {
	for i := range timeline.Steps {
		s.clean(&timeline.Steps[i].Title, &timeline.Steps[i].URL, &timeline.Steps[i].Failure)
	}
	for i := range timeline.Console {
		s.clean(&timeline.Console[i].Text, &timeline.Console[i].URL)
	}
	for i := range timeline.Requests {
		s.clean(&timeline.Requests[i].URL)
	}
	return timeline
}

// clean also replaces NUL, which a page can produce and PostgreSQL cannot store.
func (s *Set) clean(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = strings.ReplaceAll(s.Remove(*text), "\x00", "\uFFFD")
		}
	}
}
