package report

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"referee/models"
)

// ScanProgress shows on a terminal how far a crawl has come, and on any output what it covered in the end.
type ScanProgress struct {
	out    io.Writer
	screen screen
}

// StartScanProgress starts the display. Stop must be called.
func StartScanProgress(w io.Writer) ScanProgress {
	p := ScanProgress{out: w, screen: screenOf(w)}
	p.Update(models.ScanCoverage{})
	return p
}

// Update shows the pages so far.
func (p ScanProgress) Update(coverage models.ScanCoverage) {
	if !p.screen.terminal {
		return
	}
	sofar := fmt.Sprintf("%d visited, %d more found", coverage.Pages, coverage.Unvisited)
	if coverage.Actions > 0 {
		sofar = fmt.Sprintf("%d visited, %d actions done, %d more found", coverage.Pages, coverage.Actions, coverage.UntriedControls)
	}
	fmt.Fprintf(p.out, "\r\x1b[K%s %s, %d to judge", p.screen.paint(cyan, "Scanning:"), sofar, coverage.Failures)
}

// Stop replaces the display with what was seen, and what was not.
func (p ScanProgress) Stop(coverage models.ScanCoverage) {
	if p.screen.terminal {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
	if coverage.Pages == 0 {
		return
	}
	fmt.Fprintf(p.out, "Pages scanned: %d. Not reached: %d. Excluded or unsafe: %d.\n", coverage.Pages, coverage.Unvisited, coverage.Avoided)
	fmt.Fprintln(p.out, coverage.ControlsInWords())
	for _, rule := range slices.Sorted(maps.Keys(coverage.Applied)) {
		if coverage.Applied[rule] == 0 {
			fmt.Fprintf(p.out, "  The rule %s applied to no page.\n", rule)
		}
	}
	for _, gap := range coverage.Gaps {
		fmt.Fprintln(p.out, Plain("  Not checked: "+gap.Page+": "+gap.Reason))
	}
	if more := coverage.GapCount - len(coverage.Gaps); more > 0 {
		fmt.Fprintf(p.out, "  Not checked: %d more.\n", more)
	}
	fmt.Fprintln(p.out)
}
