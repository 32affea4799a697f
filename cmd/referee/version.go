package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release is set by the linker, in the builds of `make dist`.
var release string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and what it was built with and for",
		Args:  cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			fmt.Fprintln(command.OutOrStdout(), "referee version", command.Root().Version)
		},
	}
}

func version() string {
	var stamped string
	if build, ok := debug.ReadBuildInfo(); ok {
		stamped = build.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", versionNumber(release, stamped), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// versionNumber falls back on what Go stamps into a build from a clone: the tag, or the commit and its time.
func versionNumber(release, stamped string) string {
	return cmp.Or(release, strings.TrimPrefix(strings.Trim(stamped, "()"), "v"), "devel")
}
