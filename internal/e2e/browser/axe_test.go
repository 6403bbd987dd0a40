package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

// axeScript is installed by make test, at the version in .ci/js/package.json.
const axeScript = "../../../.ci/js/node_modules/axe-core/axe.min.js"

// audit fails the test for each violation that axe-core finds in the page as it
// stands: on a desktop and a phone, light and dark. It leaves a light desktop.
func (p *tab) audit(what string) {
	p.t.Helper()
	for _, violation := range p.violations() {
		p.t.Errorf("%s, %s", what, violation)
	}
}

func (p *tab) violations() (found []string) {
	p.t.Helper()
	if !read[bool](p, `"axe" in window`) {
		p.run(axeSource(p.t))
	}
	// Every rule runs once at each width and in each theme. The other two pairs differ only in colour.
	const everyRule, colourRules = `{rules: {"target-size": {enabled: true}}}`, `{runOnly: ["color-contrast", "link-in-text-block"]}`
	for _, look := range []struct {
		device, theme, rules string
		width, height        int64
	}{
		{"phone", "light", colourRules, 360, 740},
		{"phone", "dark", everyRule, 360, 740},
		{"desktop", "dark", colourRules, 1440, 900},
		{"desktop", "light", everyRule, 1440, 900},
	} {
		p.setViewport(look.width, look.height)
		p.setTheme(look.theme)
		p.await(`innerWidth === %s && document.getAnimations().every(a => !(a instanceof CSSTransition))`, look.width)
		script := `axe.run({preload: false, resultTypes: ["violations"], ...` + look.rules + `}).then(result =>
			result.violations.flatMap(rule => rule.nodes.map(node => rule.id + " at " + node.target + ": " + node.failureSummary)))`
		for _, violation := range read[[]string](p, script, chromedp.EvalAwaitPromise) {
			found = append(found, look.theme+" "+look.device+": "+violation)
		}
	}
	return found
}

func axeSource(t *testing.T) string {
	t.Helper()
	source, err := os.ReadFile(filepath.FromSlash(axeScript))
	if err != nil {
		rig.Lack(t, "axe-core")
	}
	return string(source)
}

// A silent audit would pass every page, so it is made to speak.
func TestAuditNoticesANamelessButtonAndTextThatOnlyTheDarkHides(t *testing.T) {
	server := rig.NewMachine(t).Serve()
	p := launch(t).newTab(server.URL)
	p.open(server.URL + "/sign-in")
	p.run(`const ink = Object.assign(document.createElement("p"), {id: "ink", textContent: "Dark ink"});
		ink.style.color = "#333";
		document.querySelector("main").append(ink, document.createElement("button"))`)
	found := strings.Join(p.violations(), "\n")
	for words, want := range map[string]bool{
		"light desktop: button-name": true, "dark desktop: color-contrast at #ink": true, "light desktop: color-contrast at #ink": false,
	} {
		if strings.Contains(found, words) != want {
			t.Errorf("%q should be found: %t, in\n%s", words, want, found)
		}
	}
}
