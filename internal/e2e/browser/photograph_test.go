package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

// photograph saves the page at two widths and in both themes, if
// PLANROOM_TEST_SCREENSHOTS names a folder.
func (p *tab) photograph(name string) {
	p.t.Helper()
	dir := os.Getenv("PLANROOM_TEST_SCREENSHOTS")
	if dir == "" {
		return
	}
	ctx, cancel := context.WithTimeout(p.ctx, rig.Patience)
	defer cancel()
	for _, screen := range [][2]int64{{360, 640}, {1280, 800}} {
		width := screen[0]
		for _, theme := range []string{"dark", "light"} {
			p.do(chromedp.EmulateViewport(width, screen[1]))
			call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
			})
			p.rest()
			picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d-%s.png", name, width, theme)), picture, 0o600)
			}
			if err != nil {
				p.t.Fatal(err)
			}
		}
	}
}
