package dashboard

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// tab is a page in headless Chromium. Any failure of the browser fails the test.
type tab struct {
	*rod.Page
	t *testing.T
}

func openTab(t *testing.T) tab {
	t.Helper()
	chromium := launcher.New().Bin(testserver.Chromium(t)).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").Set("disable-sync").
		Set("disable-background-networking").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := chromium.Launch()
	must(t, err)
	t.Cleanup(func() {
		chromium.Kill()
		chromium.Cleanup()
	})
	page := rod.New().ControlURL(address).WithPanic(func(err any) { t.Fatal(err) }).MustConnect().MustPage().Timeout(3 * time.Minute)
	page.MustEvalOnNewDocument(`
		window.faults = [];
		addEventListener("error", (e) => faults.push(e.message ?? e.target.outerHTML), true);
		addEventListener("unhandledrejection", (e) => faults.push(String(e.reason)));
		addEventListener("securitypolicyviolation", (e) => faults.push(e.violatedDirective));
		// The page's pause between updates is cut short, to keep the test quick.
		const wait = setTimeout;
		window.pauses = 0;
		window.setTimeout = (then, ms) => (pauses++, wait(then, ms / 10));`)
	return tab{page, t}
}

func (b tab) open(url string) { b.MustNavigate(url).MustWaitLoad() }

func (b tab) eval(expression string) string {
	return b.MustEval("() => String(" + expression + ")").Str()
}

func (b tab) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// await waits until an element shows a text.
func (b tab) await(selector, text string) {
	b.t.Helper()
	testserver.Eventually(b.t, selector+" shows "+text, func() bool {
		return strings.Contains(b.eval(fmt.Sprintf("document.querySelector(%q)?.innerText", selector)), text)
	})
}

// awaitUpdates waits until the page has asked for, and dealt with, all that has happened so far.
func (b tab) awaitUpdates() {
	b.t.Helper()
	b.eval("pauses = 0")
	testserver.Eventually(b.t, "the page has tried two updates", func() bool { return b.eval("pauses >= 2") == "true" })
}

// wantSound checks what must hold on every page, at the width of a desk and of a small phone.
func (b tab) wantSound() {
	b.t.Helper()
	b.want("faults", "")
	b.want("window.hacked", "undefined")
	b.want(`document.querySelectorAll("main img, main script").length`, "0")
	b.want(`performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.startsWith(origin))`, "")
	for _, width := range []int{320, 910, 1280} {
		b.MustSetViewport(width, 800, 1, false)
		b.want("Math.max(document.documentElement.scrollWidth - innerWidth, 0)", "0")
	}
}
