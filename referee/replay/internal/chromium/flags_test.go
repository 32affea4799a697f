package chromium

import (
	"slices"
	"testing"
)

func TestTheSandboxStaysOnExceptAsRoot(t *testing.T) {
	for _, root := range []bool{false, true} {
		if off := slices.Contains(flags("folder", root), "--no-sandbox"); off != root {
			t.Errorf("as root %v, the sandbox is off: %v", root, off)
		}
	}
}

func TestTheBrowserInheritsNoSecretAndNoProxy(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "made-up")
	t.Setenv("http_proxy", "made-up")
	if got := environment("folder"); slices.Contains(got, "SHOP_PASSWORD=made-up") || slices.Contains(got, "http_proxy=made-up") {
		t.Errorf("the environment is %v", got)
	}
}
