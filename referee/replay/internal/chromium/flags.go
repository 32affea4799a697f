package chromium

import (
	"path/filepath"
	"strings"
	"syscall"
)

func flags(folder string, root bool) []string {
	disabledFeatures := []string{
		// Every frame of a page shares its process, so one session sees them all. Contexts still share nothing.
		"IsolateOrigins", "site-per-process", "IsolateSandboxedIframes", "OriginAgentClusterDefaultEnable",
		// A page that is gone back to loads anew, and none is loaded ahead of its step.
		"BackForwardCache", "Prerender2", "PaintHolding", "HttpsUpgrades",
		// Our own boundary decides which addresses a page may reach.
		"LocalNetworkAccessChecks",
		// Work that no attempt has a use for.
		"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "Translate", "MediaRouter", "OptimizationHints",
		"AutofillServerCommunication", "SpareRendererForSitePerProcess", "RenderDocument",
	}
	list := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + filepath.Join(folder, "profile"),
		"--no-startup-window", "--no-first-run", "--no-default-browser-check",
		"--disable-features=" + strings.Join(disabledFeatures, ","), "--disable-site-isolation-trials",

		// The browser calls nobody on its own, and leaves no way around the boundary.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--disable-breakpad", "--disable-field-trial-config", "--disable-extensions", "--disable-default-apps",
		"--disable-component-extensions-with-background-pages", "--password-store=basic", "--use-mock-keychain",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",

		// Every tab runs as if a person were looking at it with a mouse at hand.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection", "--disable-popup-blocking", "--disable-prompt-on-repost", "--disable-hang-monitor",
		"--allow-pre-commit-input", "--hide-scrollbars", "--mute-audio", "--force-color-profile=srgb",
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",

		// Every machine draws alike, and a page that needs WebGL does not fail for want of it.
		"--disable-gpu", "--enable-unsafe-swiftshader",
		// It spares each request two trips between processes.
		"--enable-features=NetworkServiceInProcess2",
		// A page that allocates without end crashes alone.
		"--js-flags=--max-old-space-size=1024",
	}
	if !roomySharedMemory() {
		list = append(list, "--disable-dev-shm-usage")
	}
	if root {
		// Chromium refuses to start its sandbox as root.
		list = append(list, "--no-sandbox")
	}
	return list
}

// TrustKey is the flag with which the browser accepts any certificate that has the key of this hash.
func TrustKey(pin string) string { return "--ignore-certificate-errors-spki-list=" + pin }

// roomySharedMemory is false in a container with its default of 64 MB, where pages would crash. Files serve instead, more slowly.
func roomySharedMemory() bool {
	var stats syscall.Statfs_t
	return syscall.Statfs("/dev/shm", &stats) == nil && stats.Bavail*uint64(stats.Bsize) >= 1<<30
}
