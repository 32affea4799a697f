package web

import (
	"crypto/sha256"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"referee/models"
)

// tokenRates holds each token to a number of requests a second. Only known tokens get here, which bounds its size.
type tokenRates struct {
	mu      sync.Mutex
	buckets map[[sha256.Size]byte]*rate.Limiter
}

// take counts a request, or refuses it. A token may spend a whole second's requests at once.
func (r *tokenRates) take(token string, perSecond int) error {
	if perSecond == 0 {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := sha256.Sum256([]byte(token))
	if r.buckets == nil {
		r.buckets = map[[sha256.Size]byte]*rate.Limiter{}
	}
	if r.buckets[key] == nil {
		r.buckets[key] = rate.NewLimiter(rate.Limit(perSecond), perSecond)
	}
	if r.buckets[key].Allow() {
		return nil
	}
	refusal := models.Errorf(models.ErrRateLimited, "this token is past its rate of %d a second; wait a second, and send the request again", perSecond)
	refusal.RetryAfter = time.Second
	return refusal
}
