package chromium

import (
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	// MaxPageMemory holds for the process of one context's pages and workers. The limit on a script's heap does not
	// cover buffers, pictures or the DOM.
	MaxPageMemory  = 1 << 30
	memoryInterval = 250 * time.Millisecond
	// looksPerListing spares the browser, for which listing its processes is work.
	looksPerListing = 4
	// crashNotice is how long the browser may take to tell of a process that we have ended.
	crashNotice = 5 * time.Second
)

// EventOutOfMemory is the event that a session gets in place of a crash, when its process was ended for its size.
const EventOutOfMemory = "Referee.outOfMemory"

// watchMemory ends each page process that outgrows the limit, which leaves those of other contexts alone.
func (b *Browser) watchMemory() {
	var listed proto.SystemInfoGetProcessInfoResult
	for look := 1; ; look++ {
		select {
		case <-b.life.Done():
			return
		case <-time.After(memoryInterval):
		}
		if !b.hasContexts() {
			listed.ProcessInfo = nil
		} else if look%looksPerListing == 0 {
			// A browser that cannot answer is ended by its attempts.
			listed, _ = Ask[proto.SystemInfoGetProcessInfoResult](b.root(b.life), proto.SystemInfoGetProcessInfo{})
		}
		for _, process := range listed.ProcessInfo {
			if process.Type == "renderer" && b.process.owns(process.ID) && privateMemory(process.ID) > MaxPageMemory {
				b.outgrownAt.Store(time.Now().UnixNano())
				_ = syscall.Kill(process.ID, syscall.SIGKILL) // It may just have ended.
			}
		}
	}
}

func (b *Browser) hasContexts() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.contexts) > 0
}

func (b *Browser) justEndedAPage() bool {
	return time.Since(time.Unix(0, b.outgrownAt.Load())) < crashNotice
}

// owns is false for the ids of a browser that runs in a namespace of its own, which mean other processes here.
func (p *process) owns(pid int) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == p.pid
}

// privateMemory is in bytes, and 0 where there is no /proc.
func privateMemory(pid int) int {
	figures, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, resident, shared int
	_, _ = fmt.Sscan(string(figures), &size, &resident, &shared)
	return (resident - shared) * os.Getpagesize()
}
