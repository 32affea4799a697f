//go:build linux

package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// timings has the seconds of each round.
type timings struct{ wall, cpu []float64 }

// interleave runs the contenders in turn, round after round, so that a busy spell of the machine slows them all.
// A first round warms the caches, and is not counted.
func interleave(rounds int, contenders ...contender) ([]timings, error) {
	// Orphaned browser processes then become our children, and their CPU time is counted too.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, err
	}
	measured := make([]timings, len(contenders))
	for round := range rounds + 1 {
		for i, c := range contenders {
			wall, cpu, err := measure(c)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				measured[i].wall, measured[i].cpu = append(measured[i].wall, wall), append(measured[i].cpu, cpu)
			}
		}
	}
	return measured, nil
}

func measure(c contender) (wall, cpu float64, err error) {
	command := c.command()
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	cpuBefore, began := childrenCPU(), time.Now()
	// The exit code of check says that it found the bug. The proof below is what counts.
	err = command.Run()
	wall = time.Since(began).Seconds()
	for reaped := 0; reaped >= 0; {
		reaped, _ = syscall.Wait4(-1, nil, 0, nil)
	}
	if got := strings.Count(output.String(), c.proof); got != c.times {
		return 0, 0, fmt.Errorf("%s printed %q %d times, not %d (%w):\n%.2000s", command, c.proof, got, c.times, err, &output)
	}
	return wall, childrenCPU() - cpuBefore, nil
}

func childrenCPU() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ratio(theirs, ours []float64) string {
	ratios := make([]float64, len(ours))
	for i := range ours {
		ratios[i] = theirs[i] / ours[i]
	}
	return fmt.Sprintf("%.1f (%.1f to %.1f)", median(ratios), slices.Min(ratios), slices.Max(ratios))
}
