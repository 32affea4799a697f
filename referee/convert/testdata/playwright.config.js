export default {
  fullyParallel: true,
  workers: 4,
  reporter: [['junit', { outputFile: 'report.xml' }]],
  use: { baseURL: process.env.CONFIGURED_URL, launchOptions: { executablePath: process.env.REFEREE_BROWSER } },
};
