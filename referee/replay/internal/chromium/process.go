package chromium

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// janitorScript waits for its standard input to close, which happens however we end, even by kill -9. Then it
// removes the browser's process group and folder. A dying process may still write a file, hence the second try.
const janitorScript = `read -r _; kill -9 "-$1" 2>/dev/null; rm -rf "$2" 2>/dev/null || { sleep 1; rm -rf "$2"; }`

// process is a running browser with the janitor that outlives it.
type process struct {
	pipe   *pipe
	output *lastLine
	pid    int
	folder string
	stop   func()
}

func startProcess(binary string, moreFlags []string) (*process, error) {
	folder, err := os.MkdirTemp("", "referee-browser-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the browser: %w", err)
	}
	started, err := startIn(folder, binary, moreFlags)
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, fmt.Errorf("start %s: %w", binary, err)
	}
	return started, nil
}

func startIn(folder, binary string, moreFlags []string) (*process, error) {
	browserIn, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserIn.Close()
	replies, browserOut, err := os.Pipe()
	if err != nil {
		commands.Close()
		return nil, err
	}
	defer browserOut.Close()

	output := &lastLine{}
	browser := exec.Command(binary, append(flags(folder, os.Geteuid() == 0), moreFlags...)...)
	browser.Env = environment(folder)
	browser.ExtraFiles = []*os.File{browserIn, browserOut}
	browser.Stderr = output
	browser.WaitDelay = exitPatience
	// In a group of its own, it does not get the Ctrl-C that is meant to let us finish.
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	release := func() {
		commands.Close()
		replies.Close()
	}
	if err := browser.Start(); err != nil {
		release()
		return nil, err
	}
	dismiss, err := startJanitor(browser.Process.Pid, folder)
	stop := sync.OnceFunc(func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		dismiss()
		release()
		_ = browser.Wait()
	})
	if err != nil {
		stop()
		return nil, err
	}
	connection := &pipe{from: bufio.NewReaderSize(replies, 64<<10), to: commands}
	return &process{pipe: connection, output: output, pid: browser.Process.Pid, folder: folder, stop: stop}, nil
}

func startJanitor(group int, folder string) (dismiss func(), err error) {
	janitor := exec.Command("/bin/sh", "-c", janitorScript, "referee-janitor", strconv.Itoa(group), folder)
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var lifeline io.WriteCloser
	if lifeline, err = janitor.StdinPipe(); err == nil {
		err = janitor.Start()
	}
	if err != nil {
		return func() {}, err
	}
	return func() {
		lifeline.Close()
		_ = janitor.Wait()
	}, nil
}

// environment passes on only what a browser needs, so that it holds none of our secrets and inherits no proxy.
func environment(folder string) []string {
	variables := []string{"TMPDIR=" + folder, "TZ=UTC"}
	for _, variable := range os.Environ() {
		for _, prefix := range []string{"PATH=", "HOME=", "XDG_", "FONTCONFIG_", "LD_LIBRARY_PATH=", "SSL_CERT_", "CHROME_DEVEL_SANDBOX="} {
			if strings.HasPrefix(variable, prefix) {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// lastLine remembers the line of the browser's output that best explains a failure to start.
type lastLine struct {
	mu   sync.Mutex
	line string
}

func (l *lastLine) Write(output []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for line := range bytes.Lines(output) {
		// A stack trace follows a fatal line, and says less.
		if line = bytes.TrimSpace(line); len(line) > 0 && !strings.Contains(l.line, "FATAL") && !lacksSandbox(l.line) {
			l.line = string(line[:min(len(line), 400)])
		}
	}
	return len(output), nil
}

// cause replaces Chromium's advice on its sandbox, which is long, ends in turning it off, and leaves out containers.
func (l *lastLine) cause() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if lacksSandbox(l.line) {
		return "its sandbox needs user namespaces, which are forbidden here. In Docker, add --security-opt seccomp=scripts/release/seccomp.json; " +
			"on Debian, install chromium-sandbox; on Ubuntu, install Google Chrome and set REFEREE_BROWSER=google-chrome (see docs/installing.md)"
	}
	return l.line
}

func lacksSandbox(line string) bool {
	return strings.Contains(line, "No usable sandbox") || strings.Contains(line, "Failed to move to new namespace")
}
