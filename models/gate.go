package models

import (
	"strconv"
	"time"
)

// Fingerprint is a hash that findings share when they are alike in one respect.
type Fingerprint string

// Likeness is the respect in which a fingerprint makes findings alike.
type Likeness string

// The likenesses.
const (
	// LikeCheck is for the fingerprints that a finding has before it is replayed.
	LikeCheck Likeness = "check"
	// LikeBug is for those of what it last reproduced.
	LikeBug Likeness = "bug"
	// LikeCode is for that of a code-review finding.
	LikeCode Likeness = "code"
	// LikeFound and LikeFlaky are for the selectors that its replays found: at all, and only sometimes.
	LikeFound Likeness = "found"
	LikeFlaky Likeness = "flaky"
)

// Contradiction is a finding's side of a disagreement with another about one value.
type Contradiction struct {
	Finding int64
	Other   int64
	// Observation is this finding's name for the thing.
	Observation string
	Claim       Value
	OtherClaim  Value
	OtherSource string
	// Replayed and OtherReplayed tell who has had the further pass.
	Replayed      bool
	OtherReplayed bool
	// Settlement says what the referee saw. It is empty while the contradiction is open.
	Settlement string
	OpenedAt   time.Time
}

// Memory is something that a project has learnt to reject: a dismissed finding, or a flaky selector.
type Memory struct {
	ID int64 `json:"id"`
	// Reason is the one that it rejects findings with.
	Reason Reason `json:"reason"`
	// Finding is the one that was dismissed, or the last of those that showed the selector to be flaky.
	Finding int64  `json:"finding"`
	Title   string `json:"title"`
	// Choice, Cause, Note and By are those of the dismissal.
	Choice   Choice `json:"decision,omitempty"`
	Cause    string `json:"cause,omitempty"`
	Note     string `json:"note,omitempty"`
	By       string `json:"by,omitempty"`
	Selector string `json:"selector,omitempty"`
	// Surfaces are those on which the selector was flaky.
	Surfaces []Fingerprint `json:"-"`
	// Hits counts the times that it has rejected a finding, and LastHit is the latest such finding.
	Hits      int       `json:"hits"`
	LastHit   *int64    `json:"last_hit"`
	CreatedAt time.Time `json:"created_at"`
}

// Group is a finding with its repeats, and the findings that have joined it.
type Group struct {
	// Reports counts the bundles that were sent, and Merged the findings that have joined.
	Reports int
	Merged  int
	// Members are the newest of those findings.
	Members []Member
}

// Member is a finding that has joined another.
type Member struct {
	ID     int64
	Title  string
	Source string
	Path   string
}

// ParseMemoryID reads the ID of an entry of the memory from a path.
func ParseMemoryID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, Errorf(ErrInvalid, "%.40q names no entry of the memory; entries are known by their numbers", text)
	}
	return id, nil
}
