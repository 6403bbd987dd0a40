package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

// screenshotsVariable names the folder for pictures. Without it, none is taken.
const screenshotsVariable = "PLANROOM_TEST_SCREENSHOTS"

// photograph saves the page at two widths and in both themes, if pictures are wanted.
func (p *tab) photograph(name string) {
	p.t.Helper()
	if os.Getenv(screenshotsVariable) == "" {
		return
	}
	for _, size := range [][2]int64{{360, 640}, {1280, 800}} {
		for _, theme := range []string{"dark", "light"} {
			p.setViewport(size[0], size[1])
			p.setTheme(theme)
			p.rest()
			if err := p.saveScreenshot(fmt.Sprintf("%s-%d-%s", name, size[0], theme)); err != nil {
				p.t.Fatal(err)
			}
		}
	}
}

// saveScreenshot saves the page as it stands, if pictures are wanted.
func (p *tab) saveScreenshot(name string) error {
	dir := os.Getenv(screenshotsVariable)
	if dir == "" {
		return nil
	}
	picture, err := p.screenshot()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600)
}

// screenshot returns the viewport as a PNG.
func (p *tab) screenshot() ([]byte, error) {
	ctx, cancel := context.WithTimeout(p.ctx, rig.Patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.CaptureScreenshot())
}
