# For .github/workflows/. It replays the bundles in regressions/ on a pull request's preview, and on staging as the baseline.
# The variable REFEREE_PACKAGE is the address of your copy of Referee's Debian package.
name: Referee

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: referee-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  referee:
    # A fork's pull request gets no secrets, and no token that may comment.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    env:
      PULL: ${{ github.event.pull_request.number }}
      PREVIEW_URL: https://pr-${{ github.event.pull_request.number }}.shop.example
    steps:
      - uses: actions/checkout@v5

      - name: Install Referee
        env:
          PACKAGE: ${{ vars.REFEREE_PACKAGE }}
        run: |
          curl -fsSL -o referee.deb "$PACKAGE"
          dpkg-deb --extract referee.deb "$RUNNER_TEMP/referee"
          echo "$RUNNER_TEMP/referee/usr/bin" >> "$GITHUB_PATH"

      # If your own job deploys the preview, name it in `needs` instead: this may still meet the last commit's.
      - name: Wait for the preview
        run: curl -fsS -o /dev/null --retry 30 --retry-delay 10 --retry-all-errors "$PREVIEW_URL"

      - name: Replay the findings
        env:
          SHOP_PASSWORD: ${{ secrets.SHOP_PASSWORD }}
        run: >
          referee check regressions/ --project project.yaml --base-url "$PREVIEW_URL"
          --baseline https://staging.shop.example --fail-on new --markdown report.md --out evidence

      - name: Keep the evidence
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: evidence
          path: evidence

      - name: Comment on the pull request
        if: ${{ !cancelled() && hashFiles('report.md') != '' }}
        env:
          TRACKER_TOKEN: ${{ github.token }}
        run: referee comment report.md --repo "$GITHUB_REPOSITORY" --pull "$PULL"
