/* global pageData, html, show, table, plot, timeText, percentText, variantText, groupBy */

/** @param {VerifiedRow} row */
function nameOf({file, variant}) {
  return [file, variantText(variant)].filter(Boolean).join(', ');
}

/**
 * @param {VerifiedRow[]} rows Whose runs both completed.
 * @param {number} tolerance
 */
function showAgreement(rows, tolerance) {
  const errors = rows.map(({error}) => Math.abs(Number(error))).sort((one, other) => one - other);
  const series = [...groupBy(rows, ({policy}) => policy)].map(
      ([name, members]) => ({
        name,
        points: members.map((row) => ({
                              x: Number(row.measured_ns),
                              y: Number(row.predicted_ns),
                              title: `${nameOf(row)}: ${percentText(Number(row.error))}`
                            })),
      }));
  show(
      html(
          'p', '',
          `The median error is ${percentText(errors[errors.length >> 1])}, and the worst ${
              percentText(errors[errors.length - 1])}. Dashed lines mark the tolerance, ${percentText(tolerance)}.`),
      plot(series, {x: 'measured', y: 'predicted', xText: timeText, yText: timeText, band: tolerance}));
}

{
  const {rows, tolerance} = /** @type {VerifyPage} */ (pageData());
  const {device, model, model_basis: basis, host_scale: scale} = rows[0];
  const completed = rows.filter(({error}) => error !== null);
  show(
      html('h1', '', 'Predicted against measured'),
      html(
          'p', '',
          `Device ${device}, model ${model} (${basis})${
              scale === 1 ? '' : `, with its host costs rescaled by ${scale.toFixed(3)} after a bare launch loop`}.`));
  if (completed.length > 0) showAgreement(completed, tolerance);
  show(table(
      ['', 'Predicted', 'Measured', 'Error', 'Rank', 'Order'],
      rows.map(
          (row) =>
              [nameOf(row),
               row.predicted_ns === null ? row.predicted_outcome : timeText(row.predicted_ns),
               row.measured_ns === null ? row.outcome : timeText(row.measured_ns),
               row.error === null ? '' :
                                    html('span', Math.abs(row.error) > tolerance ? 'bad' : '', percentText(row.error)),
               row.ranked_alike ? 'alike' : html('span', 'bad', 'differs'),
               html('span', row.order === 'wrong' ? 'bad' : '', row.order),
  ])));
}
