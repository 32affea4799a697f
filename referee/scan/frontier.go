package scan

import (
	"net/url"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/replay"
)

const (
	// mostTargets bounds the memory of a crawl on a site that makes up links without end.
	mostTargets = 100_000
	// longestAddress is longer than any link that people are meant to follow.
	longestAddress = 2000
)

// target is an address that the crawl knows of.
type target struct {
	// address is a path on the base URL's origin, with its query.
	address string
	depth   int
	taken   bool
	avoided bool
	// link is the first one to it that a person can see, and from is the page that has it. From is nil if none is.
	link replay.Link
	from *target
}

// frontier holds the addresses in the order in which they were found.
type frontier struct {
	project models.Project
	known   map[string]*target
	waiting []*target
}

func newFrontier(project models.Project) *frontier {
	f := &frontier{project: project, known: map[string]*target{}}
	start := project.Scan.Start
	if len(start) == 0 {
		start = []string{project.BaseURL}
	}
	for _, page := range start {
		if resolved, err := project.Resolve(page); err == nil {
			f.add(resolved.String(), 0)
		}
	}
	return f
}

// addressOf returns the form in which the crawl knows a URL, or "" if the URL lies on another origin.
func (f *frontier) addressOf(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || parsed.User != nil || models.Origin(link) != models.Origin(f.project.BaseURL) {
		return ""
	}
	address := parsed.RequestURI()
	// A fragment is a place on a page, unless an application routes by it.
	if strings.HasPrefix(parsed.Fragment, "/") || strings.HasPrefix(parsed.Fragment, "!") {
		address += "#" + parsed.EscapedFragment()
	}
	// On its own, such a path would name a host.
	if strings.HasPrefix(address, "//") {
		return models.Origin(link) + address
	}
	return address
}

// add returns the target of a URL, or nil if the crawl has no place for it.
func (f *frontier) add(link string, depth int) *target {
	address := f.addressOf(link)
	if known := f.known[address]; known != nil || address == "" || len(address) > longestAddress || len(f.known) >= mostTargets {
		return known
	}
	added := &target{address: address, depth: depth, avoided: f.excludes(address)}
	f.known[address] = added
	if depth <= *f.project.Scan.Depth {
		f.waiting = append(f.waiting, added)
	}
	return added
}

func (f *frontier) excludes(address string) bool {
	return slices.ContainsFunc(f.project.Scan.Exclude, func(pattern string) bool {
		return models.Match(pattern, address) || models.Match(pattern, models.PathOf(address))
	})
}

// follow takes in a page's links. One that looks unsafe rules out its address, however harmless the others to it look.
func (f *frontier) follow(from *target, links []replay.Link) {
	for _, link := range links {
		to := f.add(link.URL, from.depth+1)
		if to == nil || to.depth == 0 {
			continue
		}
		to.avoided = to.avoided || isUnsafe(to.address, link)
		if to.from == nil && link.Visible {
			to.from, to.link = from, link
		}
	}
}

// reached spares a second visit to a page that a redirect has led to.
func (f *frontier) reached(address string) {
	if f.known[address] == nil {
		f.known[address] = &target{address: address}
	}
	f.known[address].taken = true
}

// take returns the next few targets.
func (f *frontier) take(most int) []*target {
	var batch []*target
	for ; len(f.waiting) > 0 && len(batch) < most; f.waiting = f.waiting[1:] {
		if next := f.waiting[0]; !next.avoided && !next.taken {
			next.taken = true
			batch = append(batch, next)
		}
	}
	return batch
}

func (f *frontier) left() (unvisited, avoided int) {
	for _, target := range f.known {
		switch {
		case target.taken:
		case target.avoided:
			avoided++
		default:
			unvisited++
		}
	}
	return unvisited, avoided
}
