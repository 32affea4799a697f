package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"referee/models"
)

// Progress shows the findings that are being replayed, below everything else on a terminal. On any other output it
// shows nothing. It is safe for concurrent use.
type Progress struct {
	out    io.Writer
	screen screen
	total  int
	began  time.Time
	stop   chan struct{}
	ticker sync.WaitGroup

	mu     sync.Mutex
	active map[int]string
	done   int
	drawn  int
}

// StartProgress starts to show the progress of a number of findings. Stop must be called.
func StartProgress(w io.Writer, total int) *Progress {
	p := &Progress{out: w, screen: screenOf(w), total: total, began: time.Now(), stop: make(chan struct{}), active: map[int]string{}}
	if p.screen.terminal {
		p.ticker.Go(p.animate)
	}
	return p
}

const frameTime = 100 * time.Millisecond

func (p *Progress) animate() {
	frames := time.NewTicker(frameTime)
	defer frames.Stop()
	for {
		select {
		case <-p.stop:
			return
		case <-frames.C:
			p.mu.Lock()
			// One write for both, so that the lines do not flicker.
			fmt.Fprint(p.out, p.erase()+p.draw())
			p.mu.Unlock()
		}
	}
}

// Update shows the attempts that a finding has made so far.
func (p *Progress) Update(index int, title string, run models.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Cut short, so that the marks stay in view.
	const longest = 52
	if letters := []rune(title); len(letters) > longest {
		title = string(letters[:longest-1]) + "…"
	}
	p.active[index] = fmt.Sprintf("  %-*s  %s", longest, Plain(title), p.screen.marks(run))
}

// Finish takes a finding off the display.
func (p *Progress) Finish(index int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.active, index)
	p.done++
}

// Above clears the display while write prints to the same terminal.
func (p *Progress) Above(write func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn > 0 {
		fmt.Fprint(p.out, p.erase())
	}
	write()
}

// Stop clears the display for good.
func (p *Progress) Stop() {
	close(p.stop)
	p.ticker.Wait()
	p.Above(func() {})
}

func (p *Progress) erase() string {
	if p.drawn == 0 {
		return ""
	}
	lines := p.drawn
	p.drawn = 0
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", lines)
}

func (p *Progress) draw() string {
	const mostFindings = 8
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	elapsed := time.Since(p.began)
	lines := []string{fmt.Sprintf("%s Replaying: %d of %d judged %s",
		p.screen.paint(cyan, string(spinner[int(elapsed/frameTime)%len(spinner)])), p.done, p.total,
		p.screen.paint(faint, "("+elapsed.Truncate(time.Second).String()+")"))}
	indexes := slices.Sorted(maps.Keys(p.active))
	for _, index := range indexes[:min(len(indexes), mostFindings, max(p.screen.height-2, 0))] {
		lines = append(lines, p.active[index])
	}
	p.drawn = len(lines)
	// With wrapping off each line takes one row, however wide its letters are, so erase knows how far to go up.
	return "\x1b[?7l" + strings.Join(lines, "\n") + "\n\x1b[?7h"
}
