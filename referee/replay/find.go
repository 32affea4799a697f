package replay

import (
	"os/exec"
	"runtime"

	"referee/models"
)

// FindBrowser returns the path of the named browser or, with no name, of the cheapest one that is installed.
func FindBrowser(name string) (string, error) {
	if name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", models.Errorf(models.ErrUnavailable,
				"the browser %s cannot be run: set REFEREE_BROWSER to the path of Chromium, Chrome or Edge, or unset it", name)
		}
		return path, nil
	}
	for _, candidate := range []string{
		"chromium-headless-shell", "chrome-headless-shell", "/usr/lib64/chromium-browser/headless_shell",
		"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "microsoft-edge-stable", "microsoft-edge",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
	} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	install := "sudo apt-get install chromium-headless-shell"
	if runtime.GOOS == "darwin" {
		install = "brew install --cask google-chrome"
	}
	return "", models.Errorf(models.ErrUnavailable,
		"no browser found: install Chromium, Chrome or Edge (%s), or set REFEREE_BROWSER to its path", install)
}
