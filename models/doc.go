// Package models holds Referee's records, their states and the kinds of error. It does no I/O.
package models
