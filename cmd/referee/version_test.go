package main

import (
	"regexp"
	"testing"
)

func TestVersionIsTheSameAsCommandAndAsFlag(t *testing.T) {
	command, flag := runCommand(t, "", "version"), runCommand(t, "", "--version")
	if command != flag || command.code != 0 || !regexp.MustCompile(`^referee version \S+ \(go.+, \w+/\w+\)\n$`).MatchString(command.stdout) {
		t.Errorf("version gave %+v, and --version %+v", command, flag)
	}
}

func TestVersionNumberPrefersTheReleaseToGosStamp(t *testing.T) {
	for _, test := range []struct{ release, stamped, want string }{
		{"1.2.0", "v0.0.0-20260302091405-07e7b4d0aa11", "1.2.0"},
		{"", "v0.0.0-20260302091405-07e7b4d0aa11+dirty", "0.0.0-20260302091405-07e7b4d0aa11+dirty"},
		{"", "(devel)", "devel"},
		{"", "", "devel"},
	} {
		if got := versionNumber(test.release, test.stamped); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
