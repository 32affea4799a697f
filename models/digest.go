package models

// Digest is what waits for people in a project.
type Digest struct {
	Queue DigestList `json:"queue"`
	// Unopened are the suspects that reproduced every time, and whose pages nobody has seen.
	Unopened DigestList `json:"unopened"`
}

// IsEmpty reports whether nothing waits.
func (d Digest) IsEmpty() bool { return d.Queue.Count+d.Unopened.Count == 0 }

// DigestList is the size of a list, and the findings at its top.
type DigestList struct {
	Count int          `json:"count"`
	First []DigestItem `json:"first"`
}

// DigestItem names a finding.
type DigestItem struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
}
