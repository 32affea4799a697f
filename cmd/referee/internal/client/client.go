// Package client has the commands that call a running server: submit, apply and mcp.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/pflag"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/report"
	"referee/models"
)

const requestTimeout = time.Minute

// Client calls the API of a running server.
type Client struct {
	// warnings, unless nil, gets those that come with an answer.
	warnings io.Writer
	// subject goes before each of them.
	subject string

	url, token string
}

func (c *Client) Declare(flags *pflag.FlagSet) {
	flags.StringVar(&c.url, "url", "http://"+cli.DefaultListen, "the server's `URL`")
}

// Prepare reads the token, which has no flag because other users can see a command line.
func (c *Client) Prepare(slugs ...string) error {
	c.url, c.token = strings.TrimRight(c.url, "/"), strings.TrimSpace(os.Getenv("REFEREE_TOKEN"))
	var faults []models.Fault
	for _, slug := range slugs {
		if err := models.CheckSlug(slug); err != nil {
			faults = append(faults, models.Fault{Field: "SLUG", Message: err.Error()})
		}
	}
	if !cli.IsOrigin(c.url) {
		faults = append(faults, models.Fault{Field: "--url or REFEREE_URL", Message: "give a scheme and a host but no path, as in http://" + cli.DefaultListen})
	}
	if c.token == "" || strings.ContainsFunc(c.token, unicode.IsControl) {
		faults = append(faults, models.Fault{Field: "REFEREE_TOKEN", Message: "set it to a token, which 'referee token create' prints"})
	}
	return cli.BadSettings(faults)
}

// call sends a request to a path below /api/v1. A refusal of the body is an error of the kind ErrInvalid.
func call[Answer any](ctx context.Context, c Client, method, path string, body []byte) (answer Answer, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	transport := http.Client{Transport: bearer(c.token), Timeout: requestTimeout, CheckRedirect: refuseRedirect}
	response, err := transport.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return answer, fmt.Errorf("cannot reach %s (%w); start 'referee serve', or set REFEREE_URL", c.url, failed.Err)
	} else if err != nil {
		return answer, err
	}
	defer response.Body.Close()

	for _, encoded := range response.Header.Values(models.WarningHeader) {
		if warning, err := url.PathUnescape(encoded); err == nil && c.warnings != nil {
			fmt.Fprintln(c.warnings, report.Plain(c.subject+"Warning: "+warning))
		}
	}
	decoder := json.NewDecoder(response.Body)
	var problem models.Problem
	switch succeeded := response.StatusCode < http.StatusMultipleChoices; {
	case succeeded && decoder.Decode(&answer) == nil:
		return answer, nil
	case succeeded || decoder.Decode(&problem) != nil || problem.Detail == "":
		return answer, fmt.Errorf("%s answered %d, but not as Referee does; check REFEREE_URL", c.url, response.StatusCode)
	case len(problem.Errors) > 0:
		return answer, &models.Error{Kind: models.ErrInvalid, Message: "refused", Faults: problem.Errors}
	case problem.Status == http.StatusUnprocessableEntity || problem.Status == http.StatusRequestEntityTooLarge:
		return answer, &models.Error{Kind: models.ErrInvalid, Message: problem.Detail}
	default:
		return answer, errors.New(report.Plain(problem.Detail))
	}
}

// refuseRedirect is there because following one would turn a POST into a GET, and pass its answer off as success.
func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
