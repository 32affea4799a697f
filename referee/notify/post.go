package notify

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// errorCode matches Slack's answers, such as no_service. Any other body is left out, since it may repeat the address.
var errorCode = regexp.MustCompile(`^[a-z]+(_[a-z]+){1,7}$`)

// post sends JSON. It follows no redirect, which would take the message to a place that no lead chose.
func post(ctx context.Context, address string, header http.Header, body []byte) (status int, failure *Failure) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, &Failure{Problem: "the address cannot be used", Final: true}
	}
	request.Header = header
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "Referee")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, &Failure{Problem: networkProblem(err)}
	}
	defer response.Body.Close()
	status = response.StatusCode
	if status/100 == 2 {
		return status, nil
	}
	failure = &Failure{Problem: fmt.Sprintf("the receiver answered %d %s", status, http.StatusText(status))}
	if answer, _ := io.ReadAll(io.LimitReader(response.Body, 64)); errorCode.Match(answer) {
		failure.Problem += " (" + string(answer) + ")"
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		failure.RetryAfter = time.Duration(seconds) * time.Second
	}
	return status, failure
}
