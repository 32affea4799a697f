package bundle

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"referee/models"
)

// ReadProject reads a project file that did not come from this machine, so it fills in no variable and opens no file.
func ReadProject(data []byte) (models.Project, error) {
	return projectReader{reader: &reader{}}.read(data, "the project file is not valid")
}

// LoadProject reads a project file from disk, and fills in each ${NAME} from the environment. A baseURL chooses one of
// the file's environments, or else replaces the file's own. With no path, it returns the default project for the baseURL.
func LoadProject(path, baseURL string) (models.Project, error) {
	if err := CheckBaseURL("the base URL", baseURL); baseURL != "" && err != nil {
		return models.Project{}, err
	}
	if path == "" {
		if baseURL == "" {
			return models.Project{}, models.Errorf(models.ErrInvalid, "there is no site to replay on; give --base-url, or --project with a file that has base_url")
		}
		return models.NewProject(baseURL), nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return models.Project{}, models.Errorf(models.ErrInvalid, "cannot read the project file %s: %s", path, fileProblem(err))
	}
	r := projectReader{reader: &reader{variables: os.LookupEnv}, folder: filepath.Dir(path), baseURL: baseURL}
	if project, isEnvironment := r.readAtEnvironment(data); isEnvironment {
		return project, nil
	}
	return r.read(data, "the project file "+path+" is not valid")
}

// readAtEnvironment reports whether the base URL that replaces a file's own is that of one of its further environments.
func (r projectReader) readAtEnvironment(data []byte) (models.Project, bool) {
	asWritten := projectReader{reader: &reader{variables: r.variables}, folder: r.folder}
	project, err := asWritten.read(data, "")
	site, _ := project.SiteAt(r.baseURL)
	return project.At(site), err == nil && !site.IsDefault()
}

func fileProblem(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

type projectReader struct {
	*reader
	// folder is where the file lies. It is empty if the file is not from disk.
	folder  string
	baseURL string
}

// readFile reads a file that the project file names.
func (r projectReader) readFile(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.folder, path)
	}
	return os.ReadFile(path)
}

func (r projectReader) read(data []byte, summary string) (models.Project, error) {
	root, fault := onlyMapping(data)
	if root == nil {
		r.list = append(r.list, fault)
	} else if v := r.root(root); v.screen() {
		if project := r.project(v); len(r.list) == 0 {
			return project, nil
		}
	}
	return models.Project{}, r.err(summary)
}

// onlyMapping returns the one mapping that a file should hold, or else nil and the reason.
func onlyMapping(data []byte) (*node, models.Fault) {
	found, err := documents(data)
	if err != nil {
		return nil, models.Fault{Message: err.Error()}
	}
	if at := slices.IndexFunc(found, func(d document) bool { return d.err != nil }); at >= 0 {
		return nil, found[at].fault()
	}
	if len(found) != 1 || found[0].root.shape != shapeMapping {
		return nil, models.Fault{Message: "the file must hold exactly one mapping of keys to values, in YAML or JSON"}
	}
	return found[0].root, models.Fault{}
}

func (r projectReader) project(v value) models.Project {
	o := v.object("name", "base_url", "origins", "environments", "baseline", "baseline_writes", "baseline_reads", "third_party", "ignore_requests",
		"tls", "proxy", "headers", "basic_auth", "block", "ignore_errors", "overlays", "test_id", "health", "thresholds", "replays", "auto_file",
		"backing", "max_per_day", "weights", "surfaces", "observe", "rules", "rules_off", "suites", "accounts", "scan", "reset", "recheck", "review", "jira", "tracker", "notify")
	p := models.NewProject(r.baseURL)
	if p.BaseURL == "" {
		p.BaseURL = readAddress(o.get("base_url"))
	}
	p.Name = o.get("name").trimmed()
	p.Origins = oneOrEach(o.get("origins"), readOrigin)
	p.ThirdParty = oneOrEach(o.get("third_party"), readHost)
	p.IgnoreRequests = oneOrEach(o.get("ignore_requests"), func(v value) string { return v.required("a pattern such as */poll*") })
	r.readSite(o, &p)
	own := readThresholds(o.get("thresholds"), p)
	p.Thresholds = p.ThresholdsOn(models.Surface{Thresholds: own})
	replays := o.get("replays").object("max", "concurrent")
	p.Replays = models.Replays{Max: replays.get("max").whole(p.Replays.Max, 3, 100), Concurrent: replays.get("concurrent").whole(0, 0, 1000)}
	p.AutoFile = o.get("auto_file").boolean(p.AutoFile)
	if !o.get("backing").boolean(true) {
		p.Backing = new(false)
	}
	p.MaxPerDay = o.get("max_per_day").whole(p.MaxPerDay, 0, 1_000_000)
	p.Weights = readWeights(o.get("weights"))
	if surfaces := each(o.get("surfaces"), func(v value) models.Surface { return readSurface(v, p) }); len(surfaces) > 0 {
		p.Surfaces = surfaces
	}
	p.Observe = readObservations(o.get("observe"), ofProject)
	p.Rules = readRules(o.get("rules"), p.Observe)
	p.RulesOff = readRulesOff(o.get("rules_off"), p)
	p.Suites = oneOrEach(o.get("suites"), func(v value) string { return v.required("the name of a token, such as ci-e2e") })
	p.Accounts = named(o.get("accounts"), func(_ string, v value) models.Account { return r.account(v.secretly(), p) })
	r.readEnvironments(o, &p)
	p.Scan = readScan(o.get("scan"), p)
	p.Reset = readReset(o.get("reset"), p)
	p.Recheck.EveryHours = o.get("recheck").object("every_hours").get("every_hours").whole(0, 0, 24*365)
	p.Review = readReview(o.get("review"))
	p.Jira = readJira(o.get("jira").secretly())
	if p.Tracker = readTracker(o.get("tracker")); p.Tracker.Kind != "" && p.Jira.URL != "" {
		o.get("tracker").fail("a project's tickets go to one place; remove this, or jira")
	}
	p.Notify = oneOrEach(o.get("notify").secretly(), readChannel)
	return p
}

// CheckBaseURL refuses a text that is not the address of a site. Name is what the message calls it.
func CheckBaseURL(name, address string) error {
	if problem := addressProblem(address); problem != "" {
		return models.Errorf(models.ErrInvalid, "%s %s", name, problem)
	}
	return nil
}

// addressProblem says what keeps a text from being the address of a site. It never repeats the text.
func addressProblem(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || models.Origin(address) == "":
		return "must be a full http or https address, such as https://shop.example"
	case parsed.User != nil:
		return "must not hold a user name or password; give those as basic_auth"
	default:
		return ""
	}
}

func readAddress(v value) string {
	address := v.required("an address such as https://shop.example")
	if problem := addressProblem(address); problem != "" {
		v.fail("%s", problem)
	}
	return address
}

func readOrigin(v value) string {
	origin := readAddress(v)
	if models.PathOf(origin) != "/" || strings.Contains(origin, "*") {
		v.fail("must be one origin, with no path and no *, such as https://login.shop.example")
	}
	return origin
}

var hostAndPort = regexp.MustCompile(`^(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])(?::\d{1,5})?$`)

func readHost(v value) string {
	host := strings.ToLower(v.word())
	if !hostAndPort.MatchString(host) {
		v.fail("%s is not a host; write widgets.example or localhost:9001, with no scheme, path or * (subdomains are included)", v.shown(host))
	}
	return host
}

// readThresholds reads the thresholds that replace some of the project's.
func readThresholds(v value, project models.Project) models.SurfaceThresholds {
	o := v.object("file", "queue")
	optional := func(v value) *float64 {
		if !v.present() {
			return nil
		}
		return new(v.number(0, 0, 1))
	}
	own := models.SurfaceThresholds{File: optional(o.get("file")), Queue: optional(o.get("queue"))}
	if all := project.ThresholdsOn(models.Surface{Thresholds: own}); v.present() && all.Queue > all.File && !v.reader.within("thresholds") {
		v.fail("queue (%g) is above file (%g); lower the first or raise the second", all.Queue, all.File)
	}
	return own
}

func readWeights(v value) map[models.Oracle]float64 {
	o := v.object(words(models.Oracles())...)
	weights := map[models.Oracle]float64{}
	for _, oracle := range models.Oracles() {
		if weight := o.get(string(oracle)); weight.present() {
			weights[oracle] = weight.number(0, 0, 1)
		}
	}
	if len(weights) == 0 {
		return nil
	}
	return weights
}

func readSurface(v value, project models.Project) models.Surface {
	o := v.object("name", "match", "critical", "thresholds")
	o.get("match").required("a pattern of paths, such as /checkout*")
	match := readMatch(o.get("match"))
	return models.Surface{
		Name:       cmp.Or(o.get("name").trimmed(), match),
		Match:      match,
		Critical:   o.get("critical").boolean(false),
		Thresholds: readThresholds(o.get("thresholds"), project),
	}
}

func readMatch(v value) string {
	match := v.trimmed()
	if match != "" && (match[0] != '/' && match[0] != '*' || strings.ContainsAny(match, "?#")) {
		v.fail("is matched against a page's path alone, so it must start with / or * and hold no ? or #, as in /checkout*")
	}
	return match
}

func readReset(v value, project models.Project) models.Reset {
	if !v.present() {
		return models.Reset{}
	}
	given := v.object("url").get("url")
	address := given.required("the address to POST to, such as /test/reset")
	if !v.reader.within("base_url") {
		checkAddress(given.field, address, project, &v.reader.faults, true)
	}
	return models.Reset{URL: address}
}
