package chromium

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABrowserThatDoesNotStartSaysWhatToDo(t *testing.T) {
	for printed, want := range map[string]string{
		"[ERROR:zygote_host_impl_linux.cc:130] No usable sandbox! If this is\n#0 0x55d1 main": "seccomp.json",
		"Failed to move to new namespace: PID namespaces supported\n[FATAL] Check failed":     "seccomp.json",
		"starting\nlibnss3.so: cannot open shared object file":                                "libnss3.so",
	} {
		browser := filepath.Join(t.TempDir(), "browser")
		if err := os.WriteFile(browser, []byte("#!/bin/sh\necho '"+printed+"' >&2\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		if _, err := Launch(t.Context(), browser); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after %q the error is %v, want it to name %s", printed, err, want)
		}
	}
}
