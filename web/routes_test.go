package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/refereetest"
	"referee/web"
	"referee/web/webtest"
)

const (
	projectFile = "name: Garden shop\nbase_url: https://shop.example\n"
	goodBundle  = "title: The cart throws\nsteps: [goto /cart]\nrule: no-js-error\n"
)

func startShop(t *testing.T) *webtest.Server {
	t.Helper()
	t.Parallel()
	server := webtest.Start(t, &refereetest.Replayer{})
	server.Apply(t, "shop", projectFile)
	return server
}

// TestEveryRouteAsEveryone states the roles by itself, so that a slip in the table or in a permission shows.
func TestEveryRouteAsEveryone(t *testing.T) {
	server := startShop(t)
	server.Apply(t, "other", projectFile)
	// With this, a finding's command needs a project file.
	server.Apply(t, "shop", projectFile+"\ntest_id: data-qa")
	finding := server.Judged(t, "shop", goodBundle)
	fill := strings.NewReplacer(":slug", "shop", ":id", fmt.Sprint(finding.ID), "*", finding.Attempts[0].Evidence.Screenshot)

	for _, row := range web.Rows(web.Config{Store: server.Store, Service: server.Service, Access: server.Access}) {
		t.Run(row.Method+" "+row.Path, func(t *testing.T) {
			try := func(client webtest.Client) webtest.Response {
				return client.Do(t, row.Method, fill.Replace(row.Path), "")
			}
			if isPublic(row.Path) != row.Public {
				t.Fatalf("public is %t", row.Public)
			}
			if row.Public {
				if got := try(server.Nobody()); got.Status >= http.StatusInternalServerError {
					t.Errorf("nobody got %d", got.Status)
				}
				return
			}
			forPrograms := row.Path == "/mcp" || row.Path == "/metrics" || strings.HasPrefix(row.Path, "/api/") || strings.Contains(row.Path, "/evidence/")
			stranger := sentToSignIn
			if forPrograms {
				stranger = "401"
			}
			want := func(who string, client webtest.Client, want string) {
				t.Helper()
				if got := try(client); reception(got) != want {
					t.Errorf("%s: %s, want %s: %.200s", who, reception(got), want, got.Body)
				}
			}
			want("nobody", server.Nobody(), stranger)
			want("an unknown token", server.Nobody().With("Authorization", "Bearer referee_unknown"), stranger)
			want("an unknown session", server.Nobody().With("Cookie", "referee_session=unknown"), stranger)
			for _, role := range models.Roles() {
				expected := "403"
				if slices.Contains(rolesOf(row), role) {
					expected = admitted
				}
				if role != models.RoleAgent {
					want("a person who is "+string(role), server.Person(t, role), expected)
				}
				if !forPrograms {
					expected = sentToSignIn
				}
				want("a token of "+string(role), server.Token(t, role, ""), expected)
				want("the project's token of "+string(role), server.Token(t, role, "shop"), expected)
			}
			outsider := server.Token(t, models.RoleLead, "other")
			switch {
			case !forPrograms, row.Path == "/mcp", row.Path == "/metrics": // They keep to the token's project themselves.
			case strings.Contains(row.Path, ":id"):
				want("another project's lead", outsider, "404")
			default:
				want("another project's lead", outsider, "403")
			}
			if row.Method != http.MethodGet {
				want("a lead, from another site", server.Person(t, models.RoleLead).With("Sec-Fetch-Site", "cross-site"), "403")
			}
		})
	}
}

const (
	admitted     = "admitted"
	sentToSignIn = "sent to sign in"
)

func reception(response webtest.Response) string {
	switch {
	// Signing out leads there too, and takes the cookie away.
	case strings.HasPrefix(response.Header.Get("Location"), "/sign-in") && response.Header.Get("Set-Cookie") == "":
		return sentToSignIn
	case response.Status < http.StatusBadRequest, response.Status == http.StatusUnsupportedMediaType, response.Status == http.StatusUnprocessableEntity:
		return admitted
	default:
		return fmt.Sprint(response.Status)
	}
}

func isPublic(path string) bool {
	return path == "/api/v1/openapi.json" || slices.Contains([]string{"/healthz", "/readyz", "/static/*", "/sign-in", "/sign-in/link", "/sign-in/oidc", "/sign-in/oidc/callback", "/first-lead", "/hooks/jira/:slug", "/hooks/tracker/:slug"}, path)
}

// rolesOf keeps whatever changes something to leads, unless it is named here.
func rolesOf(row web.Row) []models.Role {
	ends := func(suffix string) bool { return strings.HasSuffix(row.Path, suffix) }
	switch {
	case strings.HasPrefix(row.Path, "/admin/"):
		return []models.Role{"lead"}
	case row.Method == http.MethodGet, row.Path == "/mcp", ends("/account"), ends("/sign-out"):
		return []models.Role{"agent", "viewer", "reviewer", "lead"}
	case ends("/findings"), ends("/import/playwright"), ends("/scans"), ends("/reviews"):
		return []models.Role{"agent", "lead"}
	case ends("/replay"), ends("/deploys"):
		return []models.Role{"agent", "reviewer", "lead"}
	case ends("/decision"), ends("/undo"), ends("/merge"), ends("/split"), ends("/ticket/link"), ends("/ticket/retry"), ends("/ticket/close"), ends("/acknowledge"):
		return []models.Role{"reviewer", "lead"}
	default:
		return []models.Role{"lead"}
	}
}
