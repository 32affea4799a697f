package client

import (
	"net/http"
	"strconv"
	"time"
)

// longestRateWait bounds the waiting for one request. After it, the refusal is passed on.
const longestRateWait = 30 * time.Second

// bearer sends a token with each request, and waits its turn when the token is past its rate.
type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	for waited := time.Duration(0); ; {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+string(token))
		response, err := http.DefaultTransport.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusTooManyRequests {
			return response, err
		}
		seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 16) // Without one, it is a second.
		wait := time.Duration(max(seconds, 1)) * time.Second
		if waited += wait; waited > longestRateWait || request.Body != nil && request.GetBody == nil {
			return response, nil
		}
		response.Body.Close()
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(wait):
		}
		if request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}
