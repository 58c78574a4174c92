/** What the demo shows unless the config says otherwise. */
export const DEMO_DISPLAY = {
  labels: ["team", "env"],
  links: [
    { name: "Grafana", url: "https://grafana.example.com/d/cluster?var-namespace={namespace}&var-cluster={name}" },
    { name: "Argo CD", url: "https://argocd.example.com/applications/{labels.team}-{name}" },
  ],
};
