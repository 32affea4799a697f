package models

import "slices"

// Linked returns the finding with its own URL, and with URLs in place of the keys of its evidence.
func (f Finding) Linked(publicURL string) Finding {
	f.URL, f.Run = publicURL+FindingPath(f.ID), f.linkedFor(f.ID, publicURL)
	return f
}

// Linked returns the run with the keys of its evidence turned into URLs.
func (r FindingRun) Linked(publicURL string) FindingRun {
	if r.Verdict != nil {
		r.Verdict = new(*r.Verdict)
		r.Verdict.Run = r.Verdict.linkedFor(r.FindingID, publicURL)
	}
	return r
}

func (r Run) linkedFor(finding int64, publicURL string) Run {
	link := func(key string) string {
		if key == "" {
			return ""
		}
		return publicURL + EvidencePath(finding, key)
	}
	r = r.copied()
	for _, attempt := range r.Every() {
		keys := attempt.Evidence
		attempt.Evidence = Evidence{Screenshot: link(keys.Screenshot), Trace: link(keys.Trace), Timeline: link(keys.Timeline), Expired: keys.Expired}
		for _, key := range keys.Steps {
			attempt.Evidence.Steps = append(attempt.Evidence.Steps, link(key))
		}
	}
	return r
}

// Every lists the attempts of the run, counted or not.
func (r Run) Every() []*Attempt {
	every := r.Uncounted()
	for i := range r.Attempts {
		every = append(every, &r.Attempts[i])
	}
	return every
}

// copied shares no attempt with the run.
func (r Run) copied() Run {
	r.Attempts, r.ForBacking = append([]Attempt{}, r.Attempts...), slices.Clone(r.ForBacking)
	if r.WithoutThirdParties != nil {
		r.WithoutThirdParties = new(*r.WithoutThirdParties)
	}
	if r.WithUniqueTexts != nil {
		r.WithUniqueTexts = new(*r.WithUniqueTexts)
	}
	if r.Baseline != nil {
		r.Baseline = new(*r.Baseline)
		r.Baseline.Attempts = slices.Clone(r.Baseline.Attempts)
	}
	return r
}
