package secrets

import (
	"regexp"
	"slices"
	"strings"

	"referee/models"
)

// FromAttempt returns the attempt with secrets removed from all that came from the page.
func (s *Set) FromAttempt(attempt models.Attempt) models.Attempt {
	attempt.Signals, attempt.Requests = s.FromSignals(attempt.Signals), slices.Clone(attempt.Requests)
	s.clean(&attempt.Message, &attempt.URL, &attempt.Title)
	for i := range attempt.Requests {
		attempt.Requests[i].URL, attempt.Requests[i].Body = s.Clean(attempt.Requests[i].URL), s.FromBody(attempt.Requests[i].Body)
	}
	s.cleanAll(attempt.OpenRequests)
	s.cleanAll(attempt.Targets)
	attempt.Observed = attempt.Observed.Rewritten(s.Clean)
	s.cleanHappenings(&attempt.Happenings)
	s.cleanTrail(&attempt.Trail)
	return attempt
}

// FromState returns a page as a condition may see it.
func (s *Set) FromState(state models.PageState) models.PageState {
	seen := s.FromAttempt(models.Attempt{
		Observed: state.Observed, URL: state.URL, Title: state.Title, Signals: state.Signals, Requests: state.Requests, Happenings: state.Happenings,
	})
	state.Observed, state.URL, state.Title = seen.Observed, seen.URL, seen.Title
	state.Signals, state.Requests, state.Happenings = seen.Signals, seen.Requests, seen.Happenings
	return state
}

// FromBody is Clean, and also masks the fields of JSON or a form that are secrets by their name.
func (s *Set) FromBody(body string) string {
	if mayNameSecret(body) {
		for _, field := range []*regexp.Regexp{jsonField, formField, formPart} {
			body = field.ReplaceAllString(body, "${1}"+Mask)
		}
	}
	return s.Clean(body)
}

// FromSignals returns the signals with secrets removed.
func (s *Set) FromSignals(signals []models.Signal) []models.Signal {
	signals = slices.Clone(signals)
	for i := range signals {
		s.clean(&signals[i].Text, &signals[i].URL, &signals[i].Subject)
	}
	return signals
}

func (s *Set) cleanHappenings(happened *models.Happenings) {
	happened.Dialogs, happened.Downloads, happened.Notices = slices.Clone(happened.Dialogs), slices.Clone(happened.Downloads), slices.Clone(happened.Notices)
	for i := range happened.Dialogs {
		s.clean(&happened.Dialogs[i].Message)
	}
	for i := range happened.Downloads {
		s.clean(&happened.Downloads[i].Name)
	}
	s.cleanAll(happened.Notices)
}

func (s *Set) cleanTrail(trail *models.Trail) {
	s.clean(&trail.Title)
	s.cleanAll(trail.Landmarks)
	for i := range trail.Steps {
		s.clean(&trail.Steps[i].From, &trail.Steps[i].To)
		s.cleanAll(trail.Steps[i].Via)
	}
	for i := range trail.Failures {
		s.clean(&trail.Failures[i].URL)
	}
	for i := range trail.Writes {
		s.clean(&trail.Writes[i].URL)
	}
}

// FromTimeline removes secrets from a timeline, in place.
func (s *Set) FromTimeline(timeline models.Timeline) models.Timeline {
	for i := range timeline.Steps {
		s.clean(&timeline.Steps[i].Title, &timeline.Steps[i].URL, &timeline.Steps[i].Failure)
	}
	for i := range timeline.Console {
		s.clean(&timeline.Console[i].Text, &timeline.Console[i].URL, &timeline.Console[i].Stack)
	}
	for i := range timeline.Requests {
		s.clean(&timeline.Requests[i].URL)
	}
	return timeline
}

// Clean is Remove, and also replaces NUL, which a page can produce and PostgreSQL cannot store.
func (s *Set) Clean(text string) string {
	if text == "" {
		return ""
	}
	return strings.ReplaceAll(s.Remove(text), "\x00", "\uFFFD")
}

func (s *Set) clean(texts ...*string) {
	for _, text := range texts {
		*text = s.Clean(*text)
	}
}

func (s *Set) cleanAll(texts []string) {
	for i := range texts {
		s.clean(&texts[i])
	}
}
