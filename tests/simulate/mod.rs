mod acic;
