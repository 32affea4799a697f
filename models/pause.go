package models

import "time"

// PausedAccount is an account whose login the site has refused too often to be tried again. Its findings wait.
type PausedAccount struct {
	Account string `json:"account"`
	// Refusal says how the last login failed.
	Refusal string    `json:"refusal"`
	Since   time.Time `json:"since"`
}

// RefusalsToPause is how many refusals in a row pause an account. More could have the site lock it.
const RefusalsToPause = 2
