//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// watchMemory samples the memory of check and its browser at every verdict, and prints the median of each fifth.
func watchMemory(c contender, findings int) error {
	command := c.command()
	verdicts, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	var own, whole []float64
	lines := bufio.NewScanner(verdicts)
	for lines.Scan() && strings.Contains(lines.Text(), c.proof) {
		pid := command.Process.Pid
		own, whole = append(own, megabytes(pid)), append(whole, megabytesOfTree(pid))
	}
	_ = verdicts.Close()
	_ = command.Wait()
	if len(own) != findings {
		return fmt.Errorf("only %d of %d findings reproduced 3 of 3", len(own), findings)
	}
	fmt.Println("\n| Attempts | Referee, MB | With its browser, MB |\n|---|---|---|")
	for fifth := range 5 {
		from, to := fifth*findings/5, (fifth+1)*findings/5
		fmt.Printf("| %d to %d | %.0f | %.0f |\n", 3*from+1, 3*to, median(own[from:to]), median(whole[from:to]))
	}
	return nil
}

// megabytes is a process's proportional set size, which splits shared pages among their users.
func megabytes(pid int) float64 {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, _ := strings.Cut(string(rollup), "\nPss:")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes / 1024
}

func megabytesOfTree(pid int) float64 {
	total := megabytes(pid)
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(word); err == nil {
				total += megabytesOfTree(child)
			}
		}
	}
	return total
}
