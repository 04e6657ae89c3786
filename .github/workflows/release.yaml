# A tag such as v0.2.0 publishes the image, the chart and the package. docs/contributing.md has the settings.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      # npm takes this in place of a token, and records where the package was built.
      id-token: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
      PROJECT: ${{ vars.REGISTRY }}/${{ vars.REGISTRY_PATH }}
      CHART: charts/mapreduce-operator
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: "24"
          cache: npm
      - uses: azure/setup-helm@v4
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ secrets.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_PASSWORD }}
      - name: The tag, the package and the chart have one version
        run: |
          version=${GITHUB_REF_NAME#v}
          test "$version" = "$(jq -r .version package.json)"
          test "$version $version" = "$(yq '.version + " " + .appVersion' "$CHART/Chart.yaml")"
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - run: npm ci
      - name: Image
        run: docker buildx build --platform linux/amd64,linux/arm64 --tag "$PROJECT/mapreduce-operator:$VERSION" --push .
      - name: Chart
        run: |
          yq --inplace '.image.repository = strenv(PROJECT) + "/mapreduce-operator"' "$CHART/values.yaml"
          helm package "$CHART" --destination "$RUNNER_TEMP"
          helm push "$RUNNER_TEMP/mapreduce-operator-$VERSION.tgz" "oci://$PROJECT/charts"
      - name: Package
        run: npm publish --provenance
      - name: Bill of materials
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/sbom.cdx.json dist/THIRD-PARTY-NOTICES.txt
