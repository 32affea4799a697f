package bundle

import (
	"net"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"referee/models"
)

var environmentName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,39}$`)

// readEnvironments reads the further environments, and what each environment is compared with.
func (r projectReader) readEnvironments(o object, p *models.Project) {
	baselines := map[string]value{models.DefaultEnvironment: o.get("baseline")}
	taken := *p
	taken.Environments = map[string]models.Environment{}
	p.Environments = named(o.get("environments"), func(name string, v value) models.Environment {
		switch {
		case strings.EqualFold(name, models.DefaultEnvironment):
			v.fail("is the name of the environment at the project's own base_url; choose another")
		case !environmentName.MatchString(name):
			v.fail("must be named with at most 40 letters, digits, dots, - and _, such as preview")
		}
		given := v.object("base_url", "origins", "tls", "headers", "basic_auth", "accounts", "baseline", "baseline_writes")
		environment := r.environment(given, *p)
		if other, found := taken.SiteAt(environment.BaseURL); found && r.baseURL == "" && !environment.IsPattern() && !taken.Environments[other.Environment].IsPattern() {
			given.get("base_url").fail("is the address of the environment %s too; give each its own", other.Name())
		}
		taken.Environments[name], baselines[name] = environment, given.get("baseline")
		return environment
	})
	p.Baseline, p.BaselineWrites = o.get("baseline").trimmed(), o.get("baseline_writes").boolean(false)
	p.BaselineReads = oneOrEach(o.get("baseline_reads"), readBaselineRead)
	for _, name := range names(baselines) {
		checkBaseline(baselines[name], name, *p)
	}
}

func (r projectReader) environment(o object, project models.Project) models.Environment {
	environment := models.Environment{
		BaseURL: readBaseURLPattern(o.get("base_url")), Baseline: o.get("baseline").trimmed(), BaselineWrites: o.get("baseline_writes").boolean(false),
	}
	// What is given empty stays so, and keeps the project's own away.
	if v := o.get("origins"); v.present() {
		environment.Origins = append([]string{}, oneOrEach(v, readOrigin)...)
		project.Origins = environment.Origins
	}
	if v := o.get("tls"); v.present() {
		environment.TLS = new(r.tls(v))
	}
	if v := o.get("headers"); v.present() {
		environment.Headers = orEmpty(readHeaders(v.secretly()))
	}
	if v := o.get("basic_auth").secretly(); v.present() {
		auth := v.object("username", "password")
		if environment.BasicAuth = new(models.BasicAuth{}); auth.get("username").str()+auth.get("password").str() != "" {
			environment.BasicAuth = new(readBasicAuth(v))
		}
	}
	if v := o.get("accounts"); v.present() {
		project.BaseURL = withExampleForStars(environment.BaseURL)
		environment.Accounts = orEmpty(named(v, func(_ string, v value) models.Account { return r.account(v.secretly(), project) }))
	}
	return environment
}

func orEmpty[T any](values map[string]T) map[string]T {
	if values == nil {
		return map[string]T{}
	}
	return values
}

func withExampleForStars(pattern string) string { return strings.ReplaceAll(pattern, "*", "1") }

func readBaseURLPattern(v value) string {
	pattern := v.required("an address such as https://shop.example, or a pattern such as https://pr-*.shop.example")
	if problem := addressProblem(withExampleForStars(pattern)); problem != "" {
		v.fail("%s", problem)
		return pattern
	}
	_, rest, _ := strings.Cut(pattern, "://")
	authority, path, _ := strings.Cut(rest, "/")
	host := strings.TrimSuffix(authority, ":*")
	if name, port, err := net.SplitHostPort(host); err == nil && !strings.Contains(port, "*") {
		host = name
	}
	switch {
	case strings.ContainsAny(pattern, "?#"):
		v.fail("must have no ? or #")
	case strings.Contains(path, "*"), strings.Contains(host, "*") && strings.Contains(host, ":"):
		v.fail("may have a * for part of one label of the host, or for the whole port, as in https://pr-*.shop.example or http://localhost:*")
	case strings.Contains(host, "*") && !isBelowOneDomain(strings.ToLower(host)):
		v.fail("would match hosts that are not yours; put the * before a domain of your own, as in https://pr-*.shop.example")
	}
	return pattern
}

// isBelowOneDomain reports whether what follows the last * of a host is a domain, and no public ending or part of an IP address.
func isBelowOneDomain(host string) bool {
	_, domain, _ := strings.Cut(host[strings.LastIndex(host, "*"):], ".")
	domain = strings.TrimSuffix(domain, ".")
	ending, isICANNs := publicsuffix.PublicSuffix(domain)
	switch {
	case domain == "localhost":
		return true
	case strings.Trim(domain, "0123456789.") == "", !strings.Contains(domain, "."):
		return false
	default:
		return ending != domain || !isICANNs
	}
}

func readBaselineRead(v value) string {
	pattern := v.required("a pattern such as /graphql")
	if parsed, err := url.Parse(withExampleForStars(pattern)); !strings.HasPrefix(pattern, "*") && (err != nil || !strings.HasPrefix(parsed.Path, "/")) {
		v.fail("is matched against a request's path or its whole address; write one such as /graphql or */api/search*")
	}
	return pattern
}

func checkBaseline(v value, of string, project models.Project) {
	name := v.trimmed()
	baseline, known := project.Environments[name]
	switch {
	case name == "":
	case name == of:
		v.fail("an environment cannot be its own baseline; name another")
	case name != models.DefaultEnvironment && !known:
		v.fail("no environment is called %s; %s", v.shown(name), suggest(name, project.EnvironmentNames()))
	case baseline.IsPattern():
		v.fail("%s stands for many addresses; name an environment that has one", v.shown(name))
	}
}
