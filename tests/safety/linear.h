/* The scenarios of linear.c. */
#ifndef TESTS_SAFETY_LINEAR_H
#define TESTS_SAFETY_LINEAR_H

void complex_system(void);
void diagonal_layer(void);
void continuous_time(void);
void shaped_noise(void);
void observation(void);
void rounded_model(void);
void defective_models(void);
void many_channels(void);

#endif
