package scan

import (
	"cmp"
	"container/heap"
	"net/url"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/replay"
	"referee/referee/scan/internal/caution"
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
	// way has the steps to a page that was reached by a click or a login, and is nil for one that was loaded.
	way []models.Step
	// sameness is as it was last worked out, and number is its place in the order of finding.
	sameness, number int
}

// queue is a heap of the targets that wait, with the one that is least like the pages so far on top.
type queue []*target

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return cmp.Or(q[i].sameness-q[j].sameness, q[i].depth-q[j].depth, q[i].number-q[j].number) < 0
}

func (q *queue) Push(added any) { *q = append(*q, added.(*target)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// frontier holds the addresses that have been found.
type frontier struct {
	project models.Project
	kinds   kinds
	known   map[string]*target
	waiting queue
}

func newFrontier(project models.Project) *frontier {
	return &frontier{project: project, known: map[string]*target{}, kinds: kinds{shapes: map[string]bool{}, repeats: map[string]int{}}}
}

func (f *frontier) startAt(pages []string) {
	for _, page := range pages {
		if resolved, err := f.project.Resolve(page); err == nil {
			f.add(resolved.String(), 0)
		}
	}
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
	found, isKnown := f.known[address]
	if !isKnown {
		if address == "" || len(address) > longestAddress || len(f.known) >= mostTargets {
			return nil
		}
		found = &target{address: address, depth: depth, avoided: f.excludes(address), number: len(f.known)}
		f.known[address] = found
	}
	// The pages are not visited level by level, so a shorter way may turn up later.
	if most := *f.project.Scan.Depth; depth <= most && (!isKnown || found.depth > most) {
		found.depth = depth
		heap.Push(&f.waiting, found)
	}
	return found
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
func (f *frontier) take(most int, onlyNewKinds bool) []*target {
	var batch []*target
	for len(f.waiting) > 0 && len(batch) < most {
		switch next, sameness := f.waiting[0], f.kinds.sameness(f.waiting[0].address); {
		case next.avoided, next.taken:
			heap.Pop(&f.waiting)
		case sameness > next.sameness:
			next.sameness = sameness
			heap.Fix(&f.waiting, 0)
		case sameness > 0 && onlyNewKinds:
			return batch
		default:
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

// isUnsafe reports whether following a link might sign out, change something, or fetch a file that is no page.
func isUnsafe(address string, link replay.Link) bool {
	return link.Acts || link.Download || caution.Link(address, link.Label)
}
