# The dashboard, built by Vite into the installation's share folder, and its tests in Chromium.

DASHBOARD := $(BUILD)/share/weald/dashboard
DASHBOARD_SOURCES := $(shell find dashboard/src) dashboard/index.html dashboard/vite.config.ts \
  dashboard/tsconfig.json
NODE_MODULES := dashboard/node_modules/.installed
NPM_RUN := cd dashboard && WEALD="$(abspath $(WEALD))" WEALD_DASHBOARD="$(abspath $(DASHBOARD))" \
  npm run --silent

.PHONY: dashboard lint-dashboard format-dashboard test-dashboard bench-dashboard clean-dashboard \
  node-packages browser-packages

build: dashboard
lint: lint-dashboard
format: format-dashboard
test: test-dashboard
tools: browser-packages $(NODE_MODULES)
bench: bench-dashboard
clean: clean-dashboard

dashboard: $(DASHBOARD)/index.html ## Build only the dashboard

lint-dashboard: $(NODE_MODULES)
	$(NPM_RUN) lint

format-dashboard: $(NODE_MODULES)
	$(NPM_RUN) format

test-dashboard: build browser-packages ## Run only the dashboard's tests, in Chromium
	$(NPM_RUN) test

bench-dashboard: build browser-packages ## Measure only the dashboard's speed
	$(NPM_RUN) bench

clean-dashboard:
	rm -rf dashboard/node_modules dashboard/test-results

# Debian's npm conflicts with a Node from elsewhere, which brings its own.
node-packages:
	@command -v node >/dev/null && command -v npm >/dev/null || $(INSTALL) nodejs npm
	@node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 1818 ? 1 : 0)' \
	  || { echo "The dashboard needs Node 18.18 or newer. \`make engine\` builds all else." >&2; exit 1; }

browser-packages:
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || $(INSTALL) chromium

$(NODE_MODULES): dashboard/package.json dashboard/package-lock.json | node-packages
	@echo "Installing the dashboard's npm packages into dashboard/node_modules"
	cd dashboard && npm ci --ignore-scripts --loglevel=error
	@touch $@

$(DASHBOARD)/index.html: $(DASHBOARD_SOURCES) $(NODE_MODULES)
	$(NPM_RUN) build
