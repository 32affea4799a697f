// Package jira speaks REST v2 to Jira Cloud and Jira Data Center. It never repeats a request: its errors say whether
// a write may have happened, and the caller decides what follows.
package jira

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	gojira "github.com/andygrunwald/go-jira"

	"referee/models"
)

// Client is a signed-in connection for one stretch of work. It is not safe for concurrent use.
type Client struct {
	// Site is where people reach this Jira. With a scoped token that is not where the API is.
	Site string
	// Account is the display name of the user that the token belongs to.
	Account string
	Cloud   bool

	api      *gojira.Client
	settings models.Jira
	screen   *screen
}

// Connect learns which Jira it is, and proves the login.
func Connect(ctx context.Context, settings models.Jira) (*Client, error) {
	if settings.Token == "" {
		return nil, &Failure{SiteWide: true, Message: "no token for Jira is set: a lead can add one in the Jira settings"}
	}
	api, err := gojira.NewClient(newTransport(settings), settings.URL)
	if err != nil {
		return nil, &Failure{SiteWide: true, Message: "the address of Jira cannot be read: correct it in the Jira settings"}
	}
	c := &Client{api: api, settings: settings}
	var info struct {
		BaseURL        string `json:"baseUrl"`
		DeploymentType string `json:"deploymentType"`
	}
	if err := c.call(ctx, http.MethodGet, "serverInfo", nil, &info); err != nil {
		if StatusOf(err) == http.StatusNotFound {
			return nil, &Failure{SiteWide: true, Message: "there is no Jira at " + settings.URL + ": give the site's address, without the path of a page"}
		}
		return nil, siteWide(err)
	}
	if models.Origin(info.BaseURL) == "" {
		info.BaseURL = settings.URL
	}
	c.Site, c.Cloud = strings.TrimRight(info.BaseURL, "/"), info.DeploymentType == "Cloud"
	if err := c.proveLogin(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// proveLogin asks the one thing that Jira never tells an anonymous caller.
func (c *Client) proveLogin(ctx context.Context) error {
	user, _, err := c.api.User.GetSelfWithContext(ctx)
	if err != nil {
		return siteWide(err)
	}
	if user.AccountID == "" && user.Name == "" {
		return &Failure{SiteWide: true, Message: badLogin}
	}
	c.Account = user.DisplayName
	return nil
}

// BrowseURL is the page of an issue.
func (c *Client) BrowseURL(key string) string { return c.Site + "/browse/" + key }

// call makes a request that go-jira has no method for, or none that keeps what is needed of the reply.
func (c *Client) call(ctx context.Context, method, path string, body, reply any) error {
	request, err := c.api.NewRequestWithContext(ctx, method, "rest/api/2/"+path, body)
	if err != nil {
		return fmt.Errorf("preparing a request to Jira: %w", err)
	}
	_, err = c.api.Do(request, reply)
	return failure(err)
}
