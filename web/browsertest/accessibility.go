package browsertest

import (
	_ "embed"
	"strings"

	"github.com/go-rod/rod/lib/proto"
)

// axe is axe-core 4.14.1, from the npm package of that name. Only tests import this package, so no release holds it.
//
//go:embed testdata/axe.min.js
var axe string

// Theme is a colour scheme that a system may prefer.
type Theme string

// The themes.
const (
	Light Theme = "light"
	Dark  Theme = "dark"
)

// Prefer has the tab's pages take a theme.
func (tab *Tab) Prefer(theme Theme) {
	tab.t.Helper()
	media := proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: string(theme)}}}
	check(tab.t, "choosing a theme", media.Call(tab.patient()))
}

// AccessibilityFaults returns a line for each element in which axe-core finds a serious or critical fault.
func (tab *Tab) AccessibilityFaults() []string {
	tab.t.Helper()
	if tab.Eval(`typeof axe`) == "undefined" {
		_, err := proto.RuntimeEvaluate{Expression: axe}.Call(tab.patient())
		check(tab.t, "loading axe-core", err)
	}
	faults := tab.Eval(`axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical")
		.flatMap(({id, nodes}) => nodes.map(node => [id, node.target, node.failureSummary].join(": ").replace(/\s+/g, " ")))
		.join("\n"))`)
	return strings.FieldsFunc(faults, func(r rune) bool { return r == '\n' })
}
