package gate

import (
	"strings"

	"referee/models"
)

// SamePage reports whether two addresses are of one kind of page: ids and parameters aside, but not a route in the fragment.
func SamePage(p models.Project, a, b string) bool { return routeOf(p, a) == routeOf(p, b) }

func routeOf(p models.Project, address string) string {
	page, route, _ := strings.Cut(pageOf(p, address), "#")
	path, _, _ := strings.Cut(page, "?")
	route, _, _ = strings.Cut(route, "?")
	return path + "#" + strings.TrimRight(route, "!/")
}
