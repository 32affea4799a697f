package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/js"
)

// site declares what every account's browser has in common.
func (w *testWriter) site() string {
	fields := []string{"baseURL"}
	if len(w.Project.Origins) > 0 {
		fields = append(fields, "origins: "+js.Strings(w.Project.Origins))
	}
	if headers := w.credentials("site", w.Project.Headers, w.Project.BasicAuth); len(headers) > 0 {
		fields = append(fields, "headers: "+mapping(headers))
	}
	if len(w.Project.Block) > 0 {
		fields = append(fields, "block: "+js.Strings(w.Project.Block))
	}
	return "const site = " + object(fields) + ";\n" + w.overlays()
}

func (w *testWriter) overlays() string {
	if len(w.Project.Overlays) == 0 {
		return ""
	}
	var list strings.Builder
	how := finding{visibleOnly: true, mayBeAbsent: true}
	for _, overlay := range w.Project.Overlays {
		fmt.Fprintf(&list, "{\n  when: async page => %s,\n  within: async page => %s,\n  anywhere: async page => %s,\n},\n",
			w.locator(overlay.When, how), w.locator(overlay.When+" >> "+overlay.Click, how), w.locator(overlay.Click, how))
	}
	return "const overlays = [\n" + js.Indent(list.String()) + "];\n"
}

// enterSite sets up the browser of the current session.
func (w *testWriter) enterSite() string {
	own := mapping(w.credentials(w.session.name, w.session.Headers, w.session.BasicAuth))
	code := "await enterSite(" + arguments("visit", "page", "site", own) + ");\n"
	setup := w.check.Bundle.Setup
	if network := setup.Network; network != (models.Network{}) {
		code += fmt.Sprintf("await throttle(page, { latencyMs: %g, downKbps: %g, upKbps: %g });\n", network.LatencyMS, network.DownKbps, network.UpKbps)
	}
	if setup.Time != "" {
		code += "await page.clock.setSystemTime(" + js.String(setup.Time) + ");\n"
	}
	if w.readsBuiltIn("notices") {
		code += "await hearNotices(visit, page);\n"
	}
	return code
}

// credentials returns the code for the value of each header that lets its owner in.
func (w *testWriter) credentials(owner string, given map[string]string, auth models.BasicAuth) map[string]string {
	headers := map[string]string{}
	if auth != (models.BasicAuth{}) {
		pair := w.secret(owner+" basic user", auth.Username) + " + ':' + " + w.secret(owner+" basic password", auth.Password)
		headers["authorization"] = "'Basic ' + Buffer.from(" + pair + ").toString('base64')"
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		headers[strings.ToLower(name)] = w.secret(owner+" "+name+" header", given[name])
	}
	return headers
}

func (w *testWriter) proxy() string {
	proxy := w.Project.Proxy
	if _, whole := w.Variables[proxy.URL]; whole {
		return "proxyAt(" + arguments(w.secret("proxy url", proxy.URL), js.Strings(proxy.Bypass)) + ")"
	}
	address := js.String(proxy.URL)
	scheme, rest, _ := strings.Cut(proxy.URL, "://")
	if end := strings.LastIndex(rest, "@"); end >= 0 {
		user, password, _ := strings.Cut(rest[:end], ":")
		parts := []string{js.String(scheme + "://"), w.secret("proxy user", user)}
		if password != "" {
			parts = append(parts, "':'", w.secret("proxy password", password))
		}
		address = strings.Join(append(parts, js.String(rest[end:])), " + ")
	}
	return "proxyAt(" + arguments(address, js.Strings(proxy.Bypass)) + ")"
}

func (w *testWriter) health() string {
	health := w.Project.Health
	if health.URL == "" {
		return ""
	}
	return "await requireHealth(" + arguments("page", w.address("health url", health.URL), js.String(health.Contains)) + ");\n"
}
