// Package running starts and stops the built program, for the scripts that measure it.
package running

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

var address = regexp.MustCompile(`http://\S+`)

// Start runs `referee serve` or `referee worker`, and returns once its first line says that it is ready.
// The URL is a server's; a worker has none.
func Start(process *exec.Cmd) (url string, err error) {
	stdout, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return "", err
	}
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("%s did not start: %w", process.Args[0], process.Wait())
	}
	return address.FindString(greeting), nil
}

// Stop interrupts the process and waits for it. Ctrl-C may have stopped it already, and how it ends is no measurement.
func Stop(process *exec.Cmd) {
	_ = process.Process.Signal(os.Interrupt)
	_ = process.Wait()
}
