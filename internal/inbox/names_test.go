package inbox

import (
	"testing"

	"planroom/planmode"
)

func TestARepositoryHasOneShortName(t *testing.T) {
	for workspace, want := range map[planmode.Workspace]string{
		{Folder: "/a", Repository: "https://git.example/acme/shop.git"}:         "acme/shop",
		{Folder: "/a", Repository: "git@git.example:acme/shop.git"}:             "acme/shop",
		{Folder: "/a", Repository: "ssh://git.example:2222/all/acme/shop.git/"}: "acme/shop",
		{Folder: "/a", Repository: "https://git.example/shop"}:                  "shop",
		{Folder: "/worktrees/x", Repository: "/home/me/code/shop"}:              "shop",
		{Folder: "/code/shop/web/app", Subfolder: "web/app"}:                    "shop",
		{Folder: "/code/my\nnotes/"}:                                            "my notes",
		{Folder: "/", Repository: "://"}:                                        "",
		{}:                                                                      "",
	} {
		if got := repositoryOf(workspace); got != want {
			t.Errorf("%+v is called %q, want %q", workspace, got, want)
		}
	}
}
