package gate

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"referee/models"
)

var (
	trackingParameter = regexp.MustCompile(
		`(?i)^(utm_.*|mtm_.*|pk_.*|_ga|_gl|_hsenc|_hsmi|mc_cid|mc_eid|mkt_tok|(g|d|fb|ms|tt|tw|y)clid|msclkid|[gw]braid|gad_source|igshid|srsltid)$`)
	idParameter = regexp.MustCompile(`^(id|ID|.*[_-]id|.*[a-z]I[dD])$`)
	cacheBuster = regexp.MustCompile(`(?i)^(_|v|ver|version|t|ts|cb|hash|rev)$`)
	// timeParameter is a parameter with its value, where that only keeps a cache from answering.
	timeParameter = regexp.MustCompile(`(?i)^(_=.*|_?(t|ts|cb|r|rand|time|timestamp|nocache|cachebust(er)?)=(\d{10,}|0\.\d{6,}))$`)
	digitsOnly    = regexp.MustCompile(`^\d+$`)
	uuid          = regexp.MustCompile(`(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`)
	word          = regexp.MustCompile(`[A-Za-z\d]+`)
	generated     = regexp.MustCompile(`^(\d{4,}|[\da-fA-F]{6,}|[A-Za-z\d]{16,})$`)
	buildHash     = regexp.MustCompile(`[.-]([\w-]{8}|\w{9,32})((\.(chunk|bundle|min))*\.\w+)$`)
	likeBuildKey  = regexp.MustCompile(`\d.*[A-Za-z]|[A-Za-z]\d.*\d|[A-Z].*[A-Z]`)
	moment        = regexp.MustCompile(`\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?|\d\d?:\d\d:\d\d(\.\d+)?|\b\d+(\.\d+)? ?ms\b`)
	addressInIt   = regexp.MustCompile(`https?://[^\s'"()<>]+|\B/[\w./-]+`)
)

const anyID = ":id"

// exactAddress is an address with only that left out which cannot change the page: tracking parameters, and the
// site's own origin, which moves when a project does.
func exactAddress(p models.Project, address string) *url.URL {
	parsed, err := p.Resolve(address)
	if err != nil {
		return &url.URL{Path: address}
	}
	if models.Origin(parsed.String()) == models.Origin(p.BaseURL) {
		parsed.Scheme, parsed.Host = "", ""
	}
	parsed.Path = "/" + strings.TrimPrefix(parsed.Path, "/")
	return without(parsed, trackingParameter)
}

// without drops the parameters of some names, and sorts the rest.
func without(address *url.URL, names *regexp.Regexp) *url.URL {
	parameters := slices.DeleteFunc(strings.Split(address.RawQuery, "&"), func(parameter string) bool {
		return parameter == "" || names.MatchString(nameOf(parameter))
	})
	slices.SortStableFunc(parameters, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
	address.RawQuery, address.ForceQuery = strings.Join(parameters, "&"), false
	return address
}

func nameOf(parameter string) string {
	name, _, _ := strings.Cut(parameter, "=")
	return name
}

// pageOf is the kind of page at an address: the same for every order and every product.
func pageOf(p models.Project, address string) string {
	parsed := exactAddress(p, address)
	parameters := strings.Split(parsed.RawQuery, "&")
	parameters = slices.DeleteFunc(parameters, timeParameter.MatchString)
	for i, parameter := range parameters {
		if idParameter.MatchString(nameOf(parameter)) {
			parameters[i] = nameOf(parameter)
		}
	}
	page := parsed.Host + withoutIDs(parsed.Path) + "?" + strings.Join(parameters, "&")
	// Any other fragment is a place on the page, and no route.
	if strings.HasPrefix(strings.TrimPrefix(parsed.Fragment, "!"), "/") {
		page += "#" + withoutIDs(parsed.Fragment)
	}
	return page
}

// pathOf is pageOf without the parameters.
func pathOf(p models.Project, address string) string {
	path, _, _ := strings.Cut(pageOf(p, address), "?")
	return path
}

// fileOf is the address of a script or an image, the same in every build.
func fileOf(p models.Project, address string) (path, query string) {
	parsed := without(exactAddress(p, address), cacheBuster)
	return parsed.Host + withoutIDs(withoutBuildHash(parsed.Path)), parsed.RawQuery
}

func withoutBuildHash(path string) string {
	if found := buildHash.FindStringSubmatch(path); found != nil && likeBuildKey.MatchString(found[1]) {
		return strings.TrimSuffix(path, found[0]) + "." + anyID + found[2]
	}
	return path
}

func withoutIDs(path string) string {
	segments := strings.Split(strings.TrimSuffix(path, "/"), "/")
	for i, segment := range segments {
		if segments[i] = withoutGenerated(segment); digitsOnly.MatchString(segment) {
			segments[i] = anyID
		}
	}
	return strings.Join(segments, "/")
}

// withoutGenerated blanks UUIDs, hashes, tokens and long numbers. Short numbers stay: they tell error 418 from 423.
func withoutGenerated(text string) string {
	return word.ReplaceAllStringFunc(uuid.ReplaceAllString(text, anyID), func(word string) string {
		if generated.MatchString(word) && strings.ContainsAny(word, "0123456789") {
			return anyID
		}
		return word
	})
}

// messageOf is the first line of an error's message, without what differs each time that it is thrown.
func messageOf(p models.Project, text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	text = addressInIt.ReplaceAllStringFunc(text, func(address string) string {
		path, _ := fileOf(p, address)
		return path
	})
	return collapsed(withoutGenerated(moment.ReplaceAllString(text, anyID)))
}

func collapsed(text string) string { return strings.Join(strings.Fields(text), " ") }
