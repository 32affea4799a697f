package models

import "time"

// Token is what is known of an API token once its secret has been shown.
type Token struct {
	ID int64
	Principal
	CreatedAt time.Time
}
