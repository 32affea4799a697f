// Package models holds Referee's records, their states and the kinds of error. It does no I/O.
//
// Names that were added after the first release are exported for Referee's own packages, and are not offered to
// other programs.
package models
